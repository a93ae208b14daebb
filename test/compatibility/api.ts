// The public API, as the compiler reads it from the built declarations.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { API, SignatureKind, SymbolFlags, TypeFormatFlags } from 'typescript/sync';
import { PROJECT } from '../../fixtures/index.ts';

export interface Member {
  name: string;
  optional: boolean;
  type: string;
}

export interface Export {
  /** `coppice` or `coppice/archon`. */
  entry: string;
  name: string;
  /** Null unless it is a class. */
  construct: string | null;
  members: Member[];
  /** What a type that is no object can be. */
  alternatives: string[];
}

let known: Export[] | undefined;

export function readApi(): Export[] {
  if (known) return known;
  const { exports } = JSON.parse(readFileSync(join(PROJECT, 'package.json'), 'utf8'));
  const entries = Object.keys(exports)
    .filter((subpath) => exports[subpath].types)
    .map((subpath) => ({ entry: `coppice${subpath.slice(1)}`, file: join(PROJECT, exports[subpath].types) }));
  const compiler = new API({ cwd: PROJECT });
  try {
    // One program each, since the global types that one entry's dependencies declare would show in the others.
    known = entries.flatMap(({ entry, file }) => {
      const program = compiler.createProgram([file], { strict: true, types: [] });
      const { checker } = program.getProject();
      return checker
        .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)))
        .map((symbol) => ({ entry, name: symbol.name, ...describeExport(checker, symbol) }));
    });
    return known;
  } finally {
    compiler.close();
  }
}

function describeExport(checker, exported) {
  const symbol = exported.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
  const print = (type) =>
    checker
      .typeToString(type, undefined, TypeFormatFlags.NoTruncation)
      .replaceAll(' | undefined', '')
      .replaceAll('"', "'");
  if (!(symbol.flags & SymbolFlags.Type)) {
    return { construct: null, members: [], alternatives: [print(checker.getTypeOfSymbol(symbol))] };
  }
  const type = checker.getDeclaredTypeOfSymbol(symbol);
  const variants = type.isUnionType() ? type.getTypes() : [type];
  const isRecord = (variant) =>
    (variant.isObjectType() || variant.isIntersectionType()) &&
    !checker.isArrayType(variant) &&
    checker.getSignaturesOfType(variant, SignatureKind.Call).length === 0;
  const printCall = (signature) => checker.signatureToString(signature).replaceAll(' | undefined', '');
  const [construct] = checker.getSignaturesOfType(checker.getTypeOfSymbol(symbol), SignatureKind.Construct);
  return {
    construct: construct ? printCall(construct) : null,
    members: variants
      .filter(isRecord)
      .flatMap((variant) => checker.getPropertiesOfType(variant))
      .filter(({ name }) => !name.startsWith('#'))
      .map((member) => ({
        name: member.name.replace(/^__@(\w+)@\d+$/, '[Symbol.$1]'),
        optional: Boolean(member.flags & SymbolFlags.Optional),
        type: print(checker.getTypeOfSymbol(member)),
      })),
    alternatives: variants
      .filter((variant) => !isRecord(variant))
      .map((variant) => {
        const [call] = checker.getSignaturesOfType(variant, SignatureKind.Call);
        return call ? printCall(call) : print(variant);
      }),
  };
}
