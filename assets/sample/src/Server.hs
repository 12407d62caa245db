-- | Takes requests off a queue and answers them, from the cache where possible.
module Server (Server (..), newServer, listen, worker) where

import Control.Concurrent (threadDelay)
import Control.Concurrent.STM
import Control.Monad (forM_, forever)
import Data.ByteString.Short (ShortByteString)
import qualified Data.ByteString.Short as Short

import Cache (Cache, SessionId, lookupReply, newCache, storeReply)
import Catalogue (ProductId, catalogueSize, productPage)
import Stats (Stats, newStats, recordRequest)

data Request = Request !SessionId !ProductId

data Server = Server !(TBQueue Request) !Cache !Stats

newServer :: IO Server
newServer = Server <$> newTBQueueIO 64 <*> newCache <*> newStats

-- | Stands in for the network: a rush of visitors once a day, each of whom reloads one page a few times.
listen :: TBQueue Request -> IO () -> IO ()
listen queue onQuiet = forM_ [0 ..] $ \day -> do
  forM_ [day * visitors + 1 .. (day + 1) * visitors] $ \session ->
    forM_ [1 .. reloads] $ \_ ->
      atomically (writeTBQueue queue $! Request session (session `mod` catalogueSize))
  onQuiet
  threadDelay 86400000000
  where
    visitors = 12000
    reloads = 11 :: Int
{-# OPAQUE listen #-}

worker :: Server -> IO ()
worker (Server queue cache stats) = forever $ do
  request <- nextRequest queue
  page <- respond cache request
  recordRequest stats (Short.length page)
{-# NOINLINE worker #-}

nextRequest :: TBQueue Request -> IO Request
nextRequest queue = atomically (readTBQueue queue)
{-# NOINLINE nextRequest #-}

respond :: Cache -> Request -> IO ShortByteString
respond cache (Request session item) = do
  cached <- lookupReply cache session
  case cached of
    Just page -> pure page
    Nothing -> do
      let page = productPage session item
      storeReply cache session page
      pure page
