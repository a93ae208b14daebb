// The settings that a run was given as options, which no settings file would give the next run in its worktree.
// Their values may be secrets, so they are kept in the run's own folder, which only its user can read.

import { ignoreCodes, readRecord, removeFile, writeRecord } from '@coppice/core';
import {
  type CreateRequest,
  type EquipmentRecord,
  mergeSandbox,
  type RunSettings,
  type SandboxSettings,
  STORED,
  storedFile,
} from '@coppice/store';

export function saveRunOptions({ options, config }: CreateRequest, given: EquipmentRecord): void {
  const { ports, env, privateHome, shareHome, deny, allow } = options;
  // By their full paths, since the next run may be started from another folder.
  const pins = config.guards.flatMap(({ name, standIn }) => (standIn && options.pin?.[name] ? [[name, standIn]] : []));
  const sandbox = typeof options.sandbox === 'object' ? withFullPaths(options.sandbox) : undefined;
  const settings = { ports, env, privateHome, shareHome, deny, allow, pin: Object.fromEntries(pins), sandbox };
  const set = Object.entries(settings).filter(
    ([, value]) => typeof value === 'boolean' || Object.keys(value ?? {}).length > 0,
  );
  if (set.length > 0) writeRecord(optionsFile(given), STORED.options, Object.fromEntries(set));
  else removeFile(optionsFile(given));
}

/** Without the file, as after a version that wrote none, only the names of the ports are known. */
export function readRunOptions(earlier: EquipmentRecord): RunSettings {
  // A damaged file must not prevent the next run.
  const unreadable = ['RECORD_UNREADABLE', 'RECORD_TOO_NEW', 'EACCES', 'EISDIR'] as const;
  const saved = ignoreCodes(unreadable, () => readRecord(optionsFile(earlier), STORED.options));
  return saved ?? { ports: Object.keys(earlier.ports.named) };
}

function withFullPaths(sandbox: SandboxSettings): SandboxSettings {
  return { ...mergeSandbox([{ sandbox, folder: '.' }]), network: sandbox.network ?? undefined };
}

function optionsFile({ folder }: EquipmentRecord): string {
  return storedFile(STORED.options, folder);
}
