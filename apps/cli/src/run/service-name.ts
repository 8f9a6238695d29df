const LAUNCHER =
  /^(?:npx|bunx?|pnpm|yarn|npm|uvx?|pipx|node|deno|tsx|python[\d.]*|py|java|dotnet|go|cmd|docker|podman)$/i;
/** A server may have such a name itself, so these are launchers only before `run`. */
const PYTHON_LAUNCHER = /^(?:fast)?mcp$/;
const SUBCOMMAND_OR_SWITCH = /^(?:run|exec|dlx|tool|-[yqmui]|-it|-jar|\/c|--(?:yes|no|quiet|rm|init|frozen)?)$/;
/** The launchers' flags that take a value, which is never read. */
const VALUED_FLAG = /^--(?:with|from|python|package)(=|$)/;
const CONTAINER_FLAG = /^(?:-[evp]|--(?:env|env-file|volume|mount|network|name))(=|$)/;
const FOLDER_FLAG = /^--(?:directory|project)$/;
/** Names of files and folders that say nothing about which server this is. */
const COMMON = /^(?:index|main|__main__|server|cli|app|dist|build|src|lib|bin|out|\.*)$/i;
const EXTENSION = /\.(?:[cm]?[jt]s|py|jar|dll|exe|cmd|bat|sh)$/i;
const PACKAGE = /^(@[\w.-]+\/[\w.-]+)(?:@|$)/;

function nameIn(word: string): string {
  const parts = word.split(/[\\/]/).map((part) => part.replace(EXTENSION, '').replace(/(?:@|==|(?<=..):).*/, ''));
  return PACKAGE.exec(word)?.[1] ?? parts.findLast((part) => !COMMON.test(part)) ?? parts.at(-1) ?? '';
}

/**
 * Names a server after its command: `mcp-server-git` for `uvx mcp-server-git`, `notes` for `node notes/dist/index.js`.
 * It reads no further than the first flag that it does not know, since what follows may be a secret.
 */
export function serviceNameOf(command: readonly string[]): string {
  const words = [...command];
  let [name, folder] = ['mcp-server', ''];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const valued = (/^(?:docker|podman)$/.test(name) ? CONTAINER_FLAG : VALUED_FLAG).exec(word);
    if (valued?.[1] === '') words.shift();
    if (FOLDER_FLAG.test(word)) folder = `${words.shift() ?? ''}/`;
    if (valued || FOLDER_FLAG.test(word) || SUBCOMMAND_OR_SWITCH.test(word)) continue;
    if (word.startsWith('-') || word.includes('://')) break;
    const candidate = nameIn(folder + word);
    if (!/^[\w@][\w./ -]{0,99}$/.test(candidate)) break;
    name = candidate;
    const program = word.split(/[\\/]/).at(-1)?.replace(EXTENSION, '') ?? '';
    if (!LAUNCHER.test(program) && !(PYTHON_LAUNCHER.test(program) && words[0] === 'run')) break;
  }
  return name;
}
