import { type Clone, type Context, type ListOptions, listKnownClones, openSource } from '@coppice/store';

/** The clone at `repo`, or with `all` every clone that has used this home. */
export async function chooseClones(
  context: Context,
  { all, repo }: Pick<ListOptions, 'all' | 'repo'>,
): Promise<Clone[]> {
  return all ? listKnownClones(context) : [(await openSource(context, repo)).clone];
}
