// Keeps the analysis of machine code by build, so that a later recording analyses only the code that is new in it.
import { answerCount, type CodeAnalysis, newCodeAnalysis } from '../../unwind/intervals/code-analysis.ts';
import type { Image } from '../common/process/image.ts';
import type { Input, Kept } from '../format.ts';

export class KeptCode {
  private readonly keptForBuild: Input['keptForBuild'];
  private readonly architecture: string | undefined;
  private readonly opened: { kept: Kept<CodeAnalysis>; analysis: CodeAnalysis; count: number }[] = [];

  constructor({ keptForBuild }: Input, architecture: string | undefined) {
    this.keptForBuild = keptForBuild;
    this.architecture = architecture;
  }

  open({ module, debug }: Image): CodeAnalysis {
    if (!module || !this.keptForBuild) return newCodeAnalysis();
    const { elf, file } = module;
    // Stripping leaves the build ID as it was, yet symbols and tables say where functions start.
    const build = [
      elf.buildId() ?? [file.path, file.modifiedMs],
      file.size,
      debug?.dependencies,
      this.architecture,
    ];
    const kept = this.keptForBuild<CodeAnalysis>(build, file.path);
    const analysis = kept.read() ?? newCodeAnalysis();
    this.opened.push({ kept, analysis, count: answerCount(analysis) });
    return analysis;
  }

  /** Writes those that have grown. */
  save(): void {
    for (const { kept, analysis, count } of this.opened)
      if (answerCount(analysis) > count) kept.write(analysis);
  }
}
