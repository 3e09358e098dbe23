function stopOf(id, agent, background = []) {
  const tasks = background.map((work) => ({ type: work.kind, status: "running" }));
  return { session_id: id, agent, background_tasks: tasks };
}

// opencode 2 asks before a session goes idle.
async function setup(context) {
  await context.session.hook("experimental.idle", async ({ sessionID, background }) => {
    const session = await context.session.get({ sessionID });
    if (session.parentID) return;
    const text = await ask("opencode", context.location.directory, stopOf(sessionID, session.agent, background));
    if (text) await context.session.synthetic({ sessionID, text });
  });
}

// opencode 1 only tells that it has gone idle. By then `opencode run` is ending, and would drop the message.
async function server({ client, directory }) {
  if (process.argv[2] === "run") return {};
  const turns = new Map();
  return {
    "chat.message": async ({ sessionID, agent, model }) => void turns.set(sessionID, { agent, model }),
    event: async ({ event }) => {
      const id = event.properties?.sessionID;
      const turn = turns.get(id);
      // An interrupt arrives as an error.
      if (event.type === "session.error" || event.type === "session.idle") turns.delete(id);
      if (event.type !== "session.idle" || !turn) return;
      const session = await client.session.get({ path: { id } });
      if (session.data?.parentID) return;
      const text = await ask("opencode", directory, stopOf(id, turn.agent));
      if (text) await client.session.promptAsync({ path: { id }, body: { ...turn, parts: [{ type: "text", text }] } });
    },
  };
}

export default { id: "signoff", setup, server };
