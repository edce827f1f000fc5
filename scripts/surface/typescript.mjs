// Prints the facts of a TypeScript package's exports. Usage: node typescript.mjs FOLDER
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import ts from "typescript";

const folder = resolve(process.argv[2]);
const { name, exports } = JSON.parse(readFileSync(resolve(folder, "package.json"), "utf8"));
const entries = Object.entries(exports).map(([path, files]) => ({
  subject: name + path.slice(1),
  file: resolve(folder, files["pegboard-source"]),
}));
const program = ts.createProgram(
  entries.map((entry) => entry.file),
  { strict: true, module: ts.ModuleKind.NodeNext, target: ts.ScriptTarget.ES2022 },
);
const checker = program.getTypeChecker();

const say = (subject, fact) => console.log(`${subject}: ${fact}`);
// As it is written, if it is: spelled out, `Reason` would change with each new reason.
const spell = (type, node) =>
  node?.type?.getText().replace(/\s+/g, " ") ?? checker.typeToString(type);
const isGenerated = (file) => file.includes("/gen/");

function isPublic({ declarations: [node] = [], name }) {
  const file = node && resolve(node.getSourceFile().fileName);
  return (
    file?.startsWith(folder) &&
    !isGenerated(node.getSourceFile().fileName) &&
    !name.startsWith("#") &&
    !(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier) &&
    !ts.getJSDocTags(node).some((tag) => tag.tagName.text === "internal")
  );
}

function describeCall(subject, signature) {
  say(subject, `returns ${spell(signature.getReturnType(), signature.declaration)}`);
  signature.parameters.forEach((parameter, index) => {
    const place = `argument ${index + 1}`;
    const type = checker.getNonNullableType(checker.getTypeOfSymbol(parameter));
    if (!checker.isOptionalParameter(parameter.valueDeclaration)) say(subject, `requires ${place}`);
    if (type.symbol?.name.startsWith("__") && !type.getCallSignatures().length) {
      say(subject, `takes an object as ${place}`);
      for (const key of type.getProperties()) say(subject, `takes ${key.name} in ${place}`);
    } else {
      for (const each of spell(type, parameter.valueDeclaration).split(" | ")) {
        say(subject, `takes ${each} as ${place}`);
      }
    }
  });
}

function describeMembers(subject, type) {
  for (const member of type.getProperties().filter(isPublic)) {
    const held = checker.getTypeOfSymbol(member);
    const path = `${subject}.${member.name.replace(/^__@(\w+)@\d+$/, "[$1]")}`;
    if (subject.endsWith("Options") && !(member.flags & ts.SymbolFlags.Optional)) {
      say(subject, `requires ${member.name}`);
    }
    if (held.getCallSignatures().length) describeCall(path, held.getCallSignatures()[0]);
    else say(path, `holds ${spell(held, member.valueDeclaration)}`);
  }
}

for (const entry of entries) {
  say(entry.subject, "can be imported");
  if (isGenerated(entry.file)) continue; // buf guards what it is generated from
  const module = checker.getSymbolAtLocation(program.getSourceFile(entry.file));
  for (const exported of checker.getExportsOfModule(module)) {
    const subject = `${entry.subject} ${exported.name}`;
    const isAlias = exported.flags & ts.SymbolFlags.Alias;
    const symbol = isAlias ? checker.getAliasedSymbol(exported) : exported;
    const isTypeOnly = exported.declarations.some(ts.isTypeOnlyImportOrExportDeclaration);
    say(subject, "is exported");
    if (symbol.flags & ts.SymbolFlags.Value && !isTypeOnly) {
      const type = checker.getTypeOfSymbol(symbol);
      say(subject, "is a value");
      for (const signature of [...type.getCallSignatures(), ...type.getConstructSignatures()]) {
        describeCall(subject, signature);
      }
    }
    if (symbol.flags & ts.SymbolFlags.Type) {
      const type = checker.getDeclaredTypeOfSymbol(symbol);
      for (const base of type.isClass() ? type.getBaseTypes() : [])
        say(subject, `extends ${spell(base)}`);
      describeMembers(subject, type);
    }
  }
}
