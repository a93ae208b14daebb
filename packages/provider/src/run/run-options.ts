// The settings that a run was given as options, which no settings file would give the next run in its worktree.
// Their values may be secrets, so they lie in the run's own folder, which only its user can read.

import { join } from 'node:path';
import { attempt, readRecord, removeFile, writeRecord } from '@coppice/core';
import { type CreateRequest, type EquipmentRecord, RUN_OPTIONS_FORMAT, type RunSettings } from '@coppice/store';

export function saveRunOptions({ options, config }: CreateRequest, given: EquipmentRecord): void {
  const { ports, env, privateHome, shareHome, deny, allow } = options;
  // By their full paths, since the next run may be started from another folder.
  const pins = config.guards.flatMap(({ name, standIn }) => (standIn && options.pin?.[name] ? [[name, standIn]] : []));
  const settings = { ports, env, privateHome, shareHome, deny, allow, pin: Object.fromEntries(pins) };
  const set = Object.entries(settings).filter(
    ([, value]) => typeof value === 'boolean' || Object.keys(value ?? {}).length > 0,
  );
  if (set.length > 0) writeRecord(optionsFile(given), RUN_OPTIONS_FORMAT, Object.fromEntries(set));
  else removeFile(optionsFile(given));
}

/** Without the file, as after a release that wrote none, only the names of the ports are known. */
export function readRunOptions(earlier: EquipmentRecord): RunSettings {
  // A damaged file must not stand between a user and the work.
  const saved = attempt(() => readRecord(optionsFile(earlier), RUN_OPTIONS_FORMAT));
  return saved ?? { ports: Object.keys(earlier.ports.named) };
}

function optionsFile({ folder }: EquipmentRecord): string {
  return join(folder, 'options.json');
}
