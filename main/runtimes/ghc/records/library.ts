// What the types of common libraries are made of, as far as that decides a record's layout.

const SIZED = ['Int', 'Word'].flatMap((kind) =>
  ['', 8, 16, 32, 64].map((bits) => `data ${kind}${bits} = ${kind[0]}${bits}# ${kind}${bits}#`),
);
const NEWTYPES = Object.entries({
  Int8: 'CChar',
  Word8: 'CUChar CBool',
  Int16: 'CShort',
  Word16: 'CUShort PortNumber',
  Int32: 'CInt Fd CPid ProcessID',
  Word32: 'CUInt HostAddress',
  Int64: 'CLong CLLong CTime COff EpochTime FileOffset',
  Word64: 'CULong CULLong CSize',
  Double: 'CDouble',
  Float: 'CFloat',
  Integer: 'Day DiffTime NominalDiffTime',
  NominalDiffTime: 'POSIXTime',
  '[Char]': 'String FilePath',
  STRef: 'IORef',
  TVar: 'TMVar',
  MVar: 'QSem',
  ByteArray: 'ShortByteString',
  HashMap: 'HashSet',
  '(a -> a)': 'IO STM',
}).flatMap(([same, names]) => names.split(' ').map((name) => `type ${name} = ${same}`));

/**
 * Several libraries can have a type of one name. Of a type with several constructors only their names matter, and
 * whether it is recursive, since GHC never unpacks those.
 */
export const LIBRARY = `
${[...SIZED, ...NEWTYPES].join('\n')}
data Char = C# Char#
data Double = D# Double#
data Float = F# Float#
data Ptr = Ptr Addr#
data Proxy = Proxy
data Bool = False | True
data Maybe = Nothing | Just
data Either = Left | Right
data Integer = IS | IP | IN
data Natural = NS | NB
data STRef = STRef MutVar#
data MVar = MVar MVar#
data TVar = TVar TVar#
data ThreadId = ThreadId ThreadId#
data Chan = Chan !MVar !MVar
data TChan = TChan !TVar !TVar
data TQueue = TQueue !TVar !TVar
data ByteArray = ByteArray ByteArray#
data ByteArray = SBS ByteArray#
data ForeignPtr = ForeignPtr Addr# contents
data Text = Text ByteArray# Int# Int#
data Text = Empty | Chunk Text
data ByteString = BS Addr# contents Int#
data ByteString = Empty | Chunk ByteString
data Vector = Vector Int# Int# Array#
data Vector = Vector Int# Int# ByteArray#
data Vector = Vector Int# Addr# contents
data Vector = V_Unit | V_2 Vector | V_3 | V_4 | V_5 | V_6
data UTCTime = UTCTime { utctDay :: Day, utctDayTime :: DiffTime }
data Map = Tip | Bin Map
data Set = Tip | Bin Set
data IntMap = Nil | Tip | Bin IntMap
data IntSet = Nil | Tip | Bin IntSet
data Seq = EmptyT | Single | Deep Seq
data HashMap = Empty | Leaf | Collision | Full | BitmapIndexed HashMap
`;
