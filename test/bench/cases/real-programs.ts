// Captures of programs that nothing was tuned to, each checked against an independent tool.
import { cephTrial } from '../real/ceph.ts';
import { haskellTrials } from '../real/haskell.ts';
import { javacTrial } from '../real/javac.ts';
import { typeScriptTrial } from '../real/typescript.ts';

export default [...haskellTrials, typeScriptTrial, javacTrial, cephTrial];
