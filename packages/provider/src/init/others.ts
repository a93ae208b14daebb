// Cargo and Go keep their downloads in the home, where every worktree finds them, so their installs only fetch.
import { type Folder, type Recipe, withoutComments } from './project.ts';

export function detectCargo({ files, read }: Folder): Recipe | undefined {
  if (!files.has('Cargo.toml')) return undefined;
  const isLocked = files.has('Cargo.lock');
  const isWorkspace = /^\s*\[workspace[\].]/m.test(read('Cargo.toml'));
  return {
    tool: 'cargo',
    install: [isLocked ? 'cargo fetch --locked' : 'cargo fetch'],
    inputs: ['Cargo.toml', 'Cargo.lock'],
    check: isWorkspace ? 'cargo test --workspace' : 'cargo test',
    output: 'target',
    cache: '/target/',
  };
}

export function detectGo({ files }: Folder): Recipe | undefined {
  const isWorkspace = files.has('go.work');
  if (!isWorkspace && !files.has('go.mod')) return undefined;
  const isVendored = files.has('vendor/modules.txt');
  return {
    tool: 'go',
    install: isVendored ? [] : ['go mod download'],
    inputs: isVendored ? [] : ['go.mod', 'go.sum', ...(isWorkspace ? ['go.work', 'go.work.sum'] : [])],
    // `./...` stops at the border of a module.
    check: isWorkspace ? "go test $(go list -m -f '{{.Path}}/...')" : 'go test ./...',
  };
}

export function detectBundler({ files, read, isIgnored }: Folder): Recipe | undefined {
  if (!files.has('Gemfile')) return undefined;
  const specs = [...files].filter((path) => /^[^/]+\.gemspec$/.test(path));
  const usesRspec =
    files.has('.rspec') || /\brspec\b/.test(withoutComments(['Gemfile', ...specs].map(read).join('\n')));
  const rake = files.has('Rakefile') ? 'bundle exec rake test' : undefined;
  return {
    tool: 'bundler',
    install: ['bundle install'],
    inputs: ['Gemfile', 'Gemfile.lock', '*.gemspec'],
    check: usesRspec ? 'bundle exec rspec' : files.has('bin/rails') ? 'bin/rails test' : rake,
    // A project that does not ignore this folder keeps its gems with Ruby's own.
    bundlePath: isIgnored('vendor/bundle/') ? 'vendor/bundle' : undefined,
  };
}
