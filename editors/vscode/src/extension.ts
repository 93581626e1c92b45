import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;
let last_start: Promise<void> = Promise.resolve();

async function start(): Promise<void> {
    await deactivate();
    const command = workspace.getConfiguration("lockstep").get("path", "lockstep");
    client = new LanguageClient(
        "lockstep",
        "Lockstep",
        { command, args: ["lsp"] },
        {
            documentSelector: [
                { scheme: "file", language: "lockstep" },
                { scheme: "file", language: "lockstep-mcrl2" },
                { scheme: "file", pattern: "**/*.scxml" },
            ],
            synchronize: { configurationSection: "lockstep" },
        },
    );
    try {
        await client.start();
    } catch {
        void window.showErrorMessage(`Cannot start '${command} lsp'. Set lockstep.path to the lockstep program.`);
    }
}

/** One start at a time, however quickly they are asked for. */
function restart(): Promise<void> {
    last_start = last_start.then(start, start);
    return last_start;
}

export function activate(context: ExtensionContext): Promise<void> {
    context.subscriptions.push(
        commands.registerCommand("lockstep.restart", restart),
        workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("lockstep.path") && restart()),
    );
    return restart();
}

export async function deactivate(): Promise<void> {
    if (client?.isRunning()) {
        await client.dispose();
    }
}
