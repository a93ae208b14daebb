import type { Outcome } from '@coppice/provider';
import type { Invocation, Report } from '../invocation/invocation.ts';
import { note } from '../terminal/print.ts';
import { printOutcome } from './summaries.ts';

export function reportOutcome({ provider, repo }: Invocation, outcome: Outcome): Report {
  return {
    document: outcome,
    print: async () => {
      // The work is delivered by now, and a summary without line counts is no reason to fail.
      const measuring =
        outcome.files.length > 0 ? provider.diffStat(outcome.baseCommit, outcome.commit, { repo }) : undefined;
      printOutcome(outcome, await measuring?.catch(() => undefined));
      if (outcome.pushedTo) note(`pushed ${outcome.branch} to ${outcome.pushedTo}`);
    },
  };
}
