package built

// A build replaces this file; see Program.Embed.
var description, recording string
