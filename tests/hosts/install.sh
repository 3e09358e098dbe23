#!/bin/sh
# Installs a private copy of each agent host, from its maker's npm package, and Pi's extension for sub-agents.
# Pi needs Node 22.19 or later. A Node in FOLDER/node/bin is preferred to the one on PATH.
set -eu
folder=${1:?usage: install.sh FOLDER}
PATH="$folder/node/bin:$PATH"
npm install --prefix "$folder/claude" @anthropic-ai/claude-code
npm install --prefix "$folder/codex" @openai/codex
npm install --prefix "$folder/oldercodex" @openai/codex@0.128.0
npm install --prefix "$folder/opencode" opencode-ai
npm install --prefix "$folder/opencode2" @opencode/cli
npm install --prefix "$folder/pi" @earendil-works/pi-coding-agent
npm install --prefix "$folder/pi-subagents" --legacy-peer-deps @tintinweb/pi-subagents
