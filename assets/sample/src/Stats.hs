-- | Traffic figures for the hourly report.
module Stats (Stats, newStats, recordRequest, report) where

import Control.Concurrent.STM

data Totals = Totals
  { requestCount :: !Int
  , bytesSent :: !Int
  }

newtype Stats = Stats (TVar Totals)

newStats :: IO Stats
newStats = Stats <$> newTVarIO (Totals 0 0)

addRequest :: Int -> Totals -> Totals
addRequest size (Totals count bytes) = Totals (count + 1) (bytes + size)

recordRequest :: Stats -> Int -> IO ()
recordRequest (Stats stats) !size = atomically $ do
  totals <- readTVar stats
  writeTVar stats (addRequest size totals)
{-# NOINLINE recordRequest #-}

report :: Stats -> IO ()
report (Stats stats) = do
  totals <- readTVarIO stats
  putStrLn (show (requestCount totals) ++ " requests, " ++ show (bytesSent totals) ++ " bytes")
