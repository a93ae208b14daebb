import { type Context, type ListOptions, listKnownClones, openSource, type SpareInfo } from '@coppice/store';
import { describeSpares } from '../pool/describe.ts';

export async function listPools(context: Context, { all, repo }: Omit<ListOptions, 'details'>): Promise<SpareInfo[]> {
  return (all ? listKnownClones(context) : [(await openSource(context, repo)).clone]).flatMap(describeSpares);
}
