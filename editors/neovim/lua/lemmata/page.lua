-- Lays out the server's answer about a goal as lines of text.
local M = {}

---@class lemmata.Reason
---@field lemma string
---@field statement string
---@field why string

---@class lemmata.Suggestion
---@field title string
---@field text string what it puts in the proof
---@field closes boolean
---@field reasons? lemmata.Reason[]
---@field action? lsp.CodeAction absent where no edit is safe

---@class lemmata.Answer
---@field goal { name: string, status: 'open'|'closed'|'undecided', remaining: string }
---@field assumptions string[]
---@field suggestions lemmata.Suggestion[]
---@field learning boolean

---@class lemmata.Line
---@field text string
---@field highlight? string
---@field suggestion? lemmata.Suggestion the one that this line is part of

local status_highlights = { open = 'DiagnosticWarn', closed = 'DiagnosticOk', undecided = 'DiagnosticInfo' }

---@param page lemmata.Line[]
---@param indent integer
---@param text string
---@param highlight? string
---@param suggestion? lemmata.Suggestion
local function add(page, indent, text, highlight, suggestion)
  for line in text:gmatch('[^\r\n]+') do
    table.insert(page, { text = (' '):rep(indent) .. line, highlight = highlight, suggestion = suggestion })
  end
end

---@param page lemmata.Line[]
---@param text string
---@param highlight? string
local function add_heading(page, text, highlight)
  table.insert(page, { text = '' })
  add(page, 0, text, highlight or 'Title')
end

---@param page lemmata.Line[]
---@param suggestions lemmata.Suggestion[]
local function add_suggestions(page, suggestions)
  local number = 0
  for _, suggestion in ipairs(suggestions) do
    local label = ' - ' -- the numbers are those of the menu, which has only what applies
    if suggestion.action then
      number = number + 1
      label = ('%2d.'):format(number)
    end
    add(page, 0, label .. ' ' .. suggestion.title, suggestion.closes and 'DiagnosticOk' or 'Function', suggestion)
    for _, reason in ipairs(suggestion.reasons or {}) do
      add(page, 4, reason.lemma .. ': ' .. reason.statement, nil, suggestion)
      add(page, 4, reason.why, 'Comment', suggestion)
    end
  end
end

---@param text string
---@return lemmata.Line[]
function M.of_message(text)
  local page = {}
  add(page, 0, text, 'Comment')
  return page
end

---@param answer? lemmata.Answer
---@param for_sequent boolean
---@return lemmata.Line[]
function M.of_answer(answer, for_sequent)
  if not answer then
    return M.of_message('No goal at the cursor.')
  end
  local page, goal = {}, answer.goal
  local headline = ('%s: %s%s'):format(goal.name, goal.status, for_sequent and ', for the given sequent' or '')
  add(page, 0, headline, status_highlights[goal.status])
  if #answer.assumptions > 0 then
    add_heading(page, 'Assumptions')
    add(page, 2, table.concat(answer.assumptions, '\n'))
  end
  if goal.status ~= 'closed' and goal.remaining ~= '' then
    add_heading(page, 'Left to show')
    add(page, 2, goal.remaining)
  end
  if #answer.suggestions > 0 then
    add_heading(page, 'Suggestions (Enter applies one)')
    add_suggestions(page, answer.suggestions)
  end
  if answer.learning then
    add_heading(page, 'Looking for a conjecture...', 'Comment')
  end
  return page
end

return M
