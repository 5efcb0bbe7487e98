-- What a monster asks of the game. The arguments are its action's parameters.

---@type Operates
return {
  cast = { planned_args = true, timeout_s = 120 },
  say = { planned_args = true },
  chat = { planned_args = true },
  move = { planned_args = true, timeout_s = 3600 },
  animate = { planned_args = true },
  emote = { planned_args = true },
  die = {},
  vanish = {},
}
