interface:
  display_name: "tabwright"
  short_description: "Work in your signed-in browser, in background tabs"
  default_prompt: "Use $tabwright to do this in my browser."
policy:
  allow_implicit_invocation: true
dependencies:
  tools:
    - type: "mcp"
      value: "tabwright"
      description: "The tabwright MCP server, which `tabwright install --client codex` sets up"
