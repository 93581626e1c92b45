// What can be tested without VS Code: the package, the grammars in its own engine, and the server with its protocol
// library. LOCKSTEP names the program.
const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const { pathToFileURL } = require("node:url");
const oniguruma = require("vscode-oniguruma");
const protocol = require("vscode-languageserver-protocol/node");
const textmate = require("vscode-textmate");

const root = path.join(__dirname, "..");
const manifest = require("../package.json");

test("the package holds every file that the manifest names, and no sources", () => {
    const listing = execFileSync("python3", ["-m", "zipfile", "--list", "lockstep.vsix"], { cwd: root }).toString();
    const { languages, grammars } = manifest.contributes;
    const files = [manifest.main, ...languages.map((one) => one.configuration), ...grammars.map((one) => one.path)];
    for (const file of files) {
        assert.ok(listing.includes(path.join("extension", file)), file);
    }
    assert.doesNotMatch(listing, /node_modules|\.ts\b/);
});

test("the grammars tell keywords, names, texts and comments apart", async () => {
    await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
    const registry = new textmate.Registry({
        onigLib: Promise.resolve(oniguruma),
        loadGrammar: async (scope) =>
            require(path.join(root, manifest.contributes.grammars.find((one) => one.scopeName === scope).path)),
    });
    const coloured = async (scope, line) =>
        (await registry.loadGrammar(scope))
            .tokenizeLine(line, textmate.INITIAL)
            .tokens.filter((token) => token.scopes.length > 1)
            .map((token) => `${line.slice(token.startIndex, token.endIndex)} ${token.scopes[1].split(".")[0]}`);
    assert.deepEqual(await coloured("source.lockstep", 'state éon { on go2 goto "//" 12 } // state'), [
        ...["state storage", "on keyword", "goto keyword"],
        ...['" string', "// string", '" string', "12 constant", "// state comment"],
    ]);
    assert.deepEqual(await coloured("source.lockstep-mcrl2", "act tau', a; % act"), ["act storage", "% act comment"]);
});

test("the server takes the default settings, and marks a violation on save", { timeout: 60_000 }, async (context) => {
    const server = spawn(process.env.LOCKSTEP ?? path.join(root, "../../build/lockstep"), ["lsp"]);
    context.after(() => server.kill());
    const connection = protocol.createProtocolConnection(server.stdout, server.stdin);
    const complaints = [];
    connection.onNotification(protocol.ShowMessageNotification.type, (message) => complaints.push(message));
    const marked = new Promise((resolve) =>
        connection.onNotification(protocol.PublishDiagnosticsNotification.type, ({ diagnostics }) => {
            if (diagnostics.some((one) => one.code === "violated")) {
                resolve(diagnostics);
            }
        }),
    );
    connection.listen();
    await connection.sendRequest(protocol.InitializeRequest.type, { processId: null, rootUri: null, capabilities: {} });

    const defaults = Object.entries(manifest.contributes.configuration.properties);
    const lockstep = Object.fromEntries(defaults.map(([name, setting]) => [name.split(".")[1], setting.default]));
    await connection.sendNotification(protocol.DidChangeConfigurationNotification.type, { settings: { lockstep } });
    const file = path.join(root, "../../examples/xray/faulty.pedal");
    const [uri, text] = [pathToFileURL(file).href, fs.readFileSync(file, "utf8")];
    const textDocument = { uri, text, languageId: "lockstep", version: 1 };
    await connection.sendNotification(protocol.DidOpenTextDocumentNotification.type, { textDocument });
    await connection.sendNotification(protocol.DidSaveTextDocumentNotification.type, { textDocument: { uri } });

    const diagnostics = await marked;
    assert.ok(diagnostics.every(protocol.Diagnostic.is));
    assert.match(text.split("\n")[diagnostics[0].range.start.line], /^property high_dose_has_priority/);
    assert.deepEqual(complaints, []);
    await connection.sendRequest(protocol.ShutdownRequest.type);
    await connection.sendNotification(protocol.ExitNotification.type);
    assert.deepEqual(await once(server, "exit"), [0, null]);
});
