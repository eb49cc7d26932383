// MARK. opencode 1.x calls server, and 2.x calls setup.
import { execFile } from "node:child_process"
import { join } from "node:path"

const clew = CLEW_PATH
const skills = SKILLS_DIR

// A session's recap is asked for at its first request, and again at the first after a compaction.
// It stays the same in between, so that the provider's prompt cache holds. It is empty if the
// session was never compacted, or on any failure.
const recaps = new Map()

function recapOf(session) {
  if (!recaps.has(session)) recaps.set(session, runHook(session).catch(() => ""))
  return recaps.get(session)
}

function runHook(session) {
  return new Promise((resolve) => {
    const child = execFile(clew, ["hook"], { timeout: 30000 }, (error, output) => resolve(error ? "" : output))
    child.stdin.on("error", () => resolve(""))
    child.stdin.end(JSON.stringify({ opencode_session: session }))
  })
}

export default {
  id: "clew",

  server: async () => ({
    config: async (config) => {
      config.mcp = { clew: { type: "local", command: [clew, "mcp"] }, ...config.mcp }
      config.skills = { ...config.skills, paths: [...(config.skills?.paths ?? []), skills] }
    },
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.OPENCODE_SESSION_ID = sessionID
    },
    // 2.x sends this with each call itself. Here it can travel only among the arguments, and is
    // added as they are sent, so that neither the transcript nor the model gets it.
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      const sent = () => ({ ...args, _meta: { "ai.opencode/sessionID": sessionID } })
      if (tool.startsWith("clew_")) Object.defineProperty(args, "toJSON", { value: sent, configurable: true })
    },
    "experimental.compaction.autocontinue": async ({ sessionID }) => {
      recaps.delete(sessionID)
    },
    event: async ({ event }) => {
      if (event.type === "session.compacted") recaps.delete(event.properties.sessionID)
    },
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const recap = sessionID && (await recapOf(sessionID))
      if (recap) system.push(recap)
    },
  }),

  setup: async (context) => {
    await context.mcp.transform((servers) => {
      if (!servers.get("clew")) servers.set("clew", { type: "local", command: [clew, "mcp"], codemode: false })
    })
    await context.skill.transform((all) => {
      const path = join(skills, "clew", "SKILL.md")
      all.add({ id: "clew", name: "clew", path, description: SKILL_DESCRIPTION, content: SKILL_TEXT })
    })
    await context.session.hook("compaction", ({ sessionID }) => {
      recaps.delete(sessionID)
    })
    await context.session.hook("context", async ({ sessionID, system }) => {
      const recap = await recapOf(sessionID)
      if (recap) system.push({ type: "text", text: recap })
    })
  },
}
