import { resolve } from 'node:path';
import { expandHome } from '@coppice/core';
import type { SandboxSettings } from '../types/sandbox.ts';

/** With every default filled in, and full paths. */
export type SandboxConfig = Required<SandboxSettings>;

/** The setting from one place, and where its relative paths start. */
export interface SandboxLayer {
  sandbox: boolean | SandboxSettings | undefined;
  folder: string;
}

/** The lists of all layers add up, and the last `network` wins. */
export function mergeSandbox(layers: readonly SandboxLayer[]): SandboxConfig {
  const given = layers.flatMap(({ sandbox, folder }) => (typeof sandbox === 'object' ? { ...sandbox, folder } : []));
  const paths = (key: 'write' | 'hide'): string[] => [
    ...new Set(given.flatMap((layer) => (layer[key] ?? []).map((path) => resolve(layer.folder, expandHome(path))))),
  ];
  const ports = (key: 'publish' | 'hostPorts'): number[] => [...new Set(given.flatMap((layer) => layer[key] ?? []))];
  return {
    write: paths('write'),
    hide: paths('hide'),
    network: given.findLast(({ network }) => network)?.network ?? 'private',
    publish: ports('publish'),
    hostPorts: ports('hostPorts'),
  };
}
