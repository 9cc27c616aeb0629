/**
 * Prints what a built package exports, with the members and parameters that the type checker finds in each export.
 * Usage: node list-exports.mjs NODE_MODULES '{"ENTRY": "FILE.d.ts"}'
 */

import { createRequire } from "node:module";
import { dirname } from "node:path";

const [nodeModules, entriesAsJson] = process.argv.slice(2);
const { API, ObjectFlags, SignatureKind, SymbolFlags } = createRequire(`${nodeModules}/`)("typescript/sync");
const entries = JSON.parse(entriesAsJson);
const packageFolder = dirname(entries["."]).toLowerCase();
const api = new API();
const program = api.createProgram(Object.values(entries), { strict: true, types: [] });
const { checker } = program.getProject();
const lines = new Set();

const resolved = (symbol) => (symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
const exportsOf = (file) => checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
const isInherited = (member) => member.declarations.some(({ path }) => !path.toLowerCase().startsWith(packageFolder));

/** Lists a type by its structure, so that it does not matter what the types inside it are called. */
function describe(path, type, depth) {
  lines.add(path);
  if (!type || depth === 0) return;
  if (type.isUnionType()) {
    for (const choice of type.getTypes()) describe(path, choice, depth);
  } else if (type.isStringLiteralType()) {
    lines.add(`${path}=${type.value}`);
  } else if (checker.isArrayType(type)) {
    describe(`${path}[]`, checker.getTypeArguments(type)[0], depth);
  } else if ((type.isObjectType() || type.isIntersectionType()) && !checker.isTupleType(type)) {
    describeObject(path, type, depth - 1);
  }
}

function describeObject(path, type, depth) {
  for (const member of checker.getPropertiesOfType(type)) {
    if (member.name.includes("#") || member.name === "prototype" || isInherited(member)) continue;
    describe(`${path}.${member.name}`, checker.getTypeOfSymbol(member), depth);
  }
  for (const { valueType } of checker.getIndexInfosOfType(type)) describe(`${path}.*`, valueType, depth);
  // A map whose keys are a game's names has no index until those names are known. By default, they are any text.
  if (type.objectFlags & ObjectFlags.Mapped && !checker.getPropertiesOfType(type).length) lines.add(`${path}.*`);
  for (const kind of [SignatureKind.Call, SignatureKind.Construct]) {
    for (const signature of checker.getSignaturesOfType(type, kind)) {
      signature.getParameters().forEach((parameter, position) => {
        describe(`${path}(#${position})`, checker.getTypeOfSymbol(parameter), Math.min(depth, 1));
        const { questionToken, dotDotDotToken } = parameter.valueDeclaration.resolve();
        if (!questionToken && !dotDotDotToken) lines.add(`${path} requires #${position}`);
      });
    }
  }
}

const DEPTH = 6;
for (const [entry, file] of Object.entries(entries)) {
  for (const exported of exportsOf(file)) {
    const [path, symbol] = [`${entry} ${exported.name}`, resolved(exported)];
    if (symbol.flags & SymbolFlags.Type) describe(path, checker.getDeclaredTypeOfSymbol(symbol), DEPTH);
    if (symbol.flags & SymbolFlags.Value) describe(path, checker.getTypeOfSymbol(symbol), DEPTH);
  }
  // An export of a type alone has no value when the program runs.
  for (const name of Object.keys(await import(file.replace(/\.d\.ts$/, ".js")))) lines.add(`${entry} ${name} is a value`);
}
api.close();
console.log([...lines].join("\n"));
