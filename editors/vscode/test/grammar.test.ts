import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { loadWASM, OnigScanner, OnigString } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

/** A line, a token in it, and how that token's innermost scope starts. */
const CASES = [
  ["  %add = add nsw i32 %a, -1 ; why", "%add", "variable.other.local"],
  ["  %add = add nsw i32 %a, -1 ; why", "add", "keyword.control"],
  ["  %add = add nsw i32 %a, -1 ; why", "nsw", "storage.modifier"],
  ["  %add = add nsw i32 %a, -1 ; why", "i32", "support.type"],
  ["  %add = add nsw i32 %a, -1 ; why", "-1", "constant.numeric"],
  ["  %add = add nsw i32 %a, -1 ; why", "; why", "comment"],
  ['define void @"a;b"() #0 !dbg !7 {', '@"a;b"', "entity.name.function"],
  ['@s = constant [2 x i8] c";\\00"', "\\00", "constant.character.escape"],
  ["for.body:     ; preds = %entry", "for.body", "entity.name.function.label"],
  ["  br label %for.body", "%for.body", "entity.name.function.label"],
  ['%"class.std::a" = type { ptr }', '%"class.std::a"', "entity.name.type"],
  ["!1 = !DILocation(line: 3, scope: !2)", "line", "variable.other.property"],
  ["; RUN: opt -passes=sroa < %s | FileCheck %s", "RUN", "keyword.control.directive"],
  ["; RUN: opt -passes=sroa < %s | FileCheck %s", "FileCheck", "entity.name.function"],
  ["; RUN: opt -passes=sroa < %s | FileCheck %s", "%s", "variable.other.substitution"],
  ["; X86-NEXT: [[A:%.*]] = add {{.*}}", "X86-NEXT:", "keyword.control.directive"],
  ["; X86-NEXT: [[A:%.*]] = add {{.*}}", "[[A", "variable.other.filecheck"],
  ["; X86-NEXT: [[A:%.*]] = add {{.*}}", "{{.*}}", "string.regexp"],
  ["; TODO: prose", "; TODO: prose", "comment"],
] as const;

void test("the grammar colours IR, RUN lines and CHECK lines", async () => {
  await loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new Registry({
    onigLib: Promise.resolve({
      createOnigScanner: (patterns) => new OnigScanner(patterns),
      createOnigString: (text) => new OnigString(text),
    }),
    loadGrammar: () =>
      Promise.resolve(parseRawGrammar(readFileSync("syntaxes/llvm.json", "utf8"), "llvm.json")),
  });
  const grammar = await registry.loadGrammar("source.llvm");
  for (const [line, text, scope] of CASES) {
    const { tokens } = grammar?.tokenizeLine(line, INITIAL) ?? { tokens: [] };
    const token = tokens.find(
      ({ startIndex, endIndex }) => line.slice(startIndex, endIndex) === text,
    );
    assert.equal(token?.scopes.at(-1)?.slice(0, scope.length), scope, `${text} in ${line}`);
  }
});
