import { type Survey, type SurveyOptions, surveyWorktree } from '@coppice/capture';
import { CoppiceError, hasCode, messageOf } from '@coppice/core';
import { areObjectsWhole } from '@coppice/git';
import { isCollecting, type Recovered } from '@coppice/store';
import { resumeAfterEnding } from '../recovery/recover.ts';

const ATTEMPTS = 5;

/**
 * Surveys a worktree and ends it by `steps`. No ref reaches the survey's objects at first, so `git gc --prune=now` can
 * take them. The files are still there then, and both are done again.
 */
export async function withSurvey<T>(
  worktree: Recovered,
  options: SurveyOptions,
  steps: (survey: Survey) => Promise<T>,
): Promise<T> {
  const { run } = worktree;
  const { git, commonDir, context } = run.clone;
  for (let attempt = 1; ; attempt++) {
    let survey: Survey | undefined;
    try {
      survey = await surveyWorktree(worktree, options);
      const result = await steps(survey);
      run.warnings.splice(0, run.warnings.length, ...new Set(run.warnings));
      return result;
    } catch (error) {
      const wasCollected = async (): Promise<boolean> =>
        isCollecting(commonDir) ||
        (survey !== undefined && !(await areObjectsWhole(git, [survey.tree, '--not', run.record.startCommit])));
      const isTemporary = hasCode(error, 'OBJECTS_MISSING') || (hasCode(error, 'GIT_FAILED') && (await wasCollected()));
      if (!isTemporary || run.record.phase !== 'ready') throw error;
      if (attempt === ATTEMPTS) throw hasCode(error, 'OBJECTS_MISSING') ? error : collectedEachTime(error);
      context.logger.warn({ error: messageOf(error) }, 'capturing the work again');
      await resumeAfterEnding(run);
    }
  }
}

function collectedEachTime(cause: unknown): CoppiceError {
  const message = `The work could not be committed in ${ATTEMPTS} tries while git was collecting garbage (${messageOf(cause)}).`;
  return new CoppiceError('OBJECTS_MISSING', message, { hint: 'Let `git gc` or `git prune` finish.', cause });
}
