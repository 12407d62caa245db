-- Builds a heap of one awkward shape around N values of `Item`, says "ready", and waits for its input to end.
--   shapes list|array|map|threads|dense N
module Main (main) where

import Control.Concurrent
import Control.Exception
import Control.Monad
import qualified Data.Map.Strict as Map
import Foreign.StablePtr
import GHC.Conc (labelThread)
import GHC.IOArray
import System.Environment
import System.IO
import System.Mem

-- 24 bytes.
data Item a = Item {-# UNPACK #-} !Int a | End

newtype List = List (Item List)

newtype Node = Node (Item (IOArray Int Node))

edgesPerNode :: Int
edgesPerNode = 100

arrayOf :: Int -> (Int -> IO a) -> IO (IOArray Int a)
arrayOf n element = do
  array <- newIOArray (0, n - 1) undefined
  forM_ [0 .. n - 1] $ \i -> element i >>= evaluate >>= writeIOArray array i
  pure array

keep :: a -> IO ()
keep value = evaluate value >>= void . newStablePtr

build :: String -> Int -> IO ()
build "list" n = foldM (\rest i -> evaluate (List (Item i rest))) (List End) [1 .. n] >>= keep
build "array" n = arrayOf n (\i -> pure (Item i ())) >>= keep
build "map" n = keep (foldr (\i next entries -> next $! Map.insert (i * 7919 `mod` n) (Item i ()) entries) id [1 .. n] Map.empty)
build "threads" n = do
  gates <- arrayOf n $ \i -> do
    gate <- newEmptyMVar
    thread <- forkIO (takeMVar gate)
    labelThread thread ("worker-" ++ show i)
    pure (Item i gate)
  keep gates
  threadDelay 500000
build "dense" n = do
  nodes <- arrayOf n $ \i -> Node . Item i <$> newIOArray (1, edgesPerNode) (Node End)
  forM_ [0 .. n - 1] $ \i -> do
    Node (Item _ edges) <- readIOArray nodes i
    -- The first edge makes one ring of all the nodes.
    forM_ [1 .. edgesPerNode] $ \k -> do
      let target = if k == 1 then i + 1 else (i * edgesPerNode + k) * 2654435761 `div` 128
      readIOArray nodes (target `mod` n) >>= writeIOArray edges k
  readIOArray nodes 0 >>= keep
build shape _ = fail ("There is no shape " ++ shape)

main :: IO ()
main = do
  [shape, n] <- getArgs
  build shape (read n)
  performMajorGC
  putStrLn "ready"
  hFlush stdout
  void isEOF
