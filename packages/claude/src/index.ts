export { type HooksChanged, type HooksOptions, install, uninstall } from './settings/install.ts';
