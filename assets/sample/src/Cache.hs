-- | Remembers the page last sent to each session, so that a reload costs nothing.
module Cache (Cache, SessionId, newCache, lookupReply, storeReply) where

import Control.Concurrent.STM
import Data.ByteString.Short (ShortByteString)
import Data.Map.Strict (Map)
import qualified Data.Map.Strict as Map

type SessionId = Int

data CachedReply = CachedReply
  { replyStatus :: !Int
  , replyBody :: !ShortByteString
  }

newtype Cache = Cache (TVar (Map SessionId CachedReply))

newCache :: IO Cache
newCache = Cache <$> newTVarIO Map.empty

lookupReply :: Cache -> SessionId -> IO (Maybe ShortByteString)
lookupReply (Cache replies) session = do
  known <- readTVarIO replies
  pure $ case Map.lookup session known of
    Just reply | replyStatus reply == 200 -> Just (replyBody reply)
    _ -> Nothing

storeReply :: Cache -> SessionId -> ShortByteString -> IO ()
storeReply (Cache replies) session page = atomically $ do
  known <- readTVar replies
  writeTVar replies $! Map.insert session (CachedReply 200 page) known
{-# NOINLINE storeReply #-}
