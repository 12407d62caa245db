-- | A small shop: a pool of workers serves product pages while background jobs keep the books.
module Main (main) where

import Control.Concurrent (ThreadId, forkIO, killThread, myThreadId, threadDelay)
import Control.Concurrent.MVar (newEmptyMVar, putMVar, takeMVar)
import Control.Exception (finally)
import Control.Monad (forM, forever)
import GHC.Conc (labelThread)
import System.IO (BufferMode (LineBuffering), hSetBuffering, stdout)
import System.Mem (performMajorGC)

import Inventory (newInventory, refund, restock)
import Server (Server (..), listen, newServer, worker)
import Stats (report)

spawn :: String -> IO () -> IO ThreadId
spawn name job = do
  thread <- forkIO job
  labelThread thread name
  pure thread

everyHour :: IO () -> IO ()
everyHour job = forever (threadDelay 3600000000 >> job)

main :: IO ()
main = do
  hSetBuffering stdout LineBuffering
  myThreadId >>= (`labelThread` "main")
  server@(Server queue _ stats) <- newServer
  inventory <- newInventory
  quiet <- newEmptyMVar

  workers <- forM [1 .. 4 :: Int] $ \n -> spawn ("worker-" ++ show n) (worker server)
  jobs <-
    sequence
      [ spawn "listener" (listen queue (putMVar quiet ()))
      , spawn "metrics" (everyHour (report stats))
      , spawn "restock" (restock inventory 17 40)
      , spawn "refund" (refund inventory 17 1299)
      ]

  flip finally (mapM_ killThread (workers ++ jobs)) . forever $ do
    takeMVar quiet
    threadDelay 500000
    performMajorGC
    putStrLn "shop: idle"
