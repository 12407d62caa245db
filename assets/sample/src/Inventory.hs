-- | Stock levels and the ledger, each behind its own lock.
module Inventory (Inventory, newInventory, restock, refund) where

import Control.Concurrent (threadDelay)
import Control.Concurrent.MVar (MVar, newMVar, withMVar)
import Data.IORef (IORef, modifyIORef', newIORef)
import Data.IntMap.Strict (IntMap)
import qualified Data.IntMap.Strict as IntMap

import Catalogue (ProductId)

newtype Stock = Stock (IORef (IntMap Int))

newtype Ledger = Ledger (IORef Int)

data Inventory = Inventory !(MVar Stock) !(MVar Ledger)

newInventory :: IO Inventory
newInventory = do
  stock <- newMVar . Stock =<< newIORef IntMap.empty
  ledger <- newMVar . Ledger =<< newIORef 0
  pure (Inventory stock ledger)

-- | Shelves a delivery and pays the supplier.
restock :: Inventory -> ProductId -> Int -> IO ()
restock (Inventory stockLock ledgerLock) item quantity = do
  withMVar stockLock $ \stock -> do
    shelve stock item quantity
    withMVar ledgerLock $ \ledger -> pay ledger (quantity * 350)
  putStrLn "shop: restocked"
{-# NOINLINE restock #-}

-- | Pays a customer back and returns the item to the shelf.
refund :: Inventory -> ProductId -> Int -> IO ()
refund (Inventory stockLock ledgerLock) item pence = do
  withMVar ledgerLock $ \ledger -> do
    pay ledger pence
    withMVar stockLock $ \stock -> shelve stock item 1
  putStrLn "shop: refunded"
{-# NOINLINE refund #-}

shelve :: Stock -> ProductId -> Int -> IO ()
shelve (Stock levels) item quantity = do
  modifyIORef' levels (IntMap.insertWith (+) item quantity)
  awaitDatabase

pay :: Ledger -> Int -> IO ()
pay (Ledger balance) pence = do
  modifyIORef' balance (subtract pence)
  awaitDatabase

awaitDatabase :: IO ()
awaitDatabase = threadDelay 200000
