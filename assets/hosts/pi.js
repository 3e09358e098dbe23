export default function (pi) {
  pi.on("agent_before_settle", async (event, ctx) => {
    const session = ctx.sessionManager.getHeader();
    if (event.outcome !== "completed" || event.continue || session?.parentSession) return;
    const content = await ask("pi", ctx.cwd, { session_id: session?.id }, ctx.signal);
    if (!content) return;
    const message = { type: "custom_message", customType: "signoff", content, display: true };
    return { entries: [...event.entries, message], continue: true };
  });
}
