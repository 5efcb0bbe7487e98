-- One Act for each action that the game sees.

---@type Acts
return {
  cast = { operates = "cast" },
  say = { operates = "say" },
  chat = { operates = "chat" },
  move = { operates = "move" },
  animate = { operates = "animate" },
  emote = { operates = "emote" },
  die = { operates = "die" },
  vanish = { operates = "vanish" },
}
