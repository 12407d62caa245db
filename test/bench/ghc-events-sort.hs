-- Reads an eventlog with the ghc-events library, sorts it by time, and prints how many events it has.
import GHC.RTS.Events
import System.Environment (getArgs)

main :: IO ()
main = do
  [file] <- getArgs
  Right (EventLog _ (Data events)) <- readEventLogFromFile file
  print (length (sortEvents events))
