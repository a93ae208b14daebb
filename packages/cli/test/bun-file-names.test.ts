import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BIN, BUN, makeRepo, start } from '../../../fixtures/index.ts';

const NAME = 'n=$(printf "n\\376")';

// macOS refuses such names.
test.runIf(process.platform === 'linux')(
  'under Bun a file whose name is not UTF-8 is copied, trashed and applied',
  async () => {
    const repo = makeRepo({ '.gitignore': '*.log\nout/\nlocal/\n', '.worktreeinclude': 'local/\n' });
    const run = (file, ...args) => start(file, args, { cwd: repo.path }).done;
    await run('sh', '-ec', `${NAME}; mkdir local; echo copied > local/$n`);
    const work = `${NAME}; cp local/$n $n; mkdir out; echo x > out/$n; echo x > $n.log`;

    const { stdout, status } = await run(BUN, BIN, 'run', '--json', '-b', 'work', '--', 'sh', '-ec', work);

    expect(status).toBe(0);
    const found = await run('find', JSON.parse(stdout).trash.path, '-name', 'n*', '-printf', 'x');
    expect(found.stdout).toBe('xx');
    expect((await run(BUN, BIN, 'apply', 'work')).status).toBe(0);
    expect(readdirSync(repo.path, 'latin1')).toContain('n\xfe');
  },
);
