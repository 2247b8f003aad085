# The work of scripts/check-layers. The first input is layers.txt. The second lists the source files, one on a line.

function report(file, line, message) {
  printf "%s:%d: error: %s\n", file, line, message
  ++errors
}

function folder_of(path) {
  return sub(/\/[^\/]*$/, "", path) ? path : "."
}

function is_under(path, folder) {
  return index(path "/", folder "/") == 1
}

# The same path without `.` and `..` parts, where they can be removed.
function normalized(path,    parts, count, kept, depth, at, result) {
  count = split(path, parts, "/")
  for (at = 1; at <= count; ++at) {
    if (parts[at] == ".." && depth > 0 && kept[depth] != "..") --depth
    else if (parts[at] != "." && parts[at] != "") kept[++depth] = parts[at]
  }
  for (at = 1; at <= depth; ++at) result = result (at > 1 ? "/" : "") kept[at]
  return result
}

# The header's path from the root of the project, or "" if the header is not the project's. A compiler looks beside
# the file first (only for a name in quotes), and then in the two include folders: the root, and include/.
function project_path(file, name, is_quoted,    beside, path) {
  beside = normalized(folder_of(file) "/" name)
  if (is_quoted && (beside in is_source || name ~ /^\.\.?\//)) return beside
  path = normalized(name)
  if (path ~ /^bhv\//) return "include/" path
  if (path ~ /^\.\.\//) return normalized("include/" path)
  return path ~ /^(include|vm|runtime|compiler|tools|tests|examples)\// ? path : ""
}

function check_project_header(file, line, path,    from, to, at) {
  from = folder_of(file)
  to = folder_of(path)
  if (!(to in rank)) report(file, line, "includes " path ", but " to " is not a layer [unlisted-folder]")
  else if (from in rank && rank[to] > rank[from])
    report(file, line, "includes " path ", but " to " comes after " from " [layer-order]")
  for (at = 1; at <= never_count; ++at) {
    if (is_under(file, never_folder[at]) && is_under(path, never_path[at]))
      report(file, line, "includes " path ", but " never_folder[at] " may not use " never_path[at] " [never]")
  }
}

function check_other_header(file, line, name,    library, folder) {
  for (library in library_folder) {
    if (name ~ library_pattern[library] && !is_under(file, library_folder[library]))
      report(file, line, "includes " name ", but only " library_folder[library] " may use " library " [library]")
  }
  for (folder in standard_pattern) {
    if (is_under(file, folder) && name !~ standard_pattern[folder])
      report(file, line, "includes " name ", but " folder " may use only the standard library [standard]")
  }
}

function check_file(file,    line, text, name, path) {
  if (!(folder_of(file) in rank))
    report(file, 1, "scripts/layers.txt does not list the folder " folder_of(file) " [unlisted-folder]")
  while ((getline text < file) > 0) {
    ++line
    if (!sub(/^[ \t]*#[ \t]*include[ \t]*/, "", text)) continue
    if (!match(text, /^("[^"]+"|<[^>]+>)/) || text ~ /^.\//) {
      report(file, line, "an include must name its header, without a macro or an absolute path [plain-include]")
      continue
    }
    name = substr(text, 2, RLENGTH - 2)
    path = project_path(file, name, text ~ /^"/)
    if (path != "") check_project_header(file, line, path)
    else check_other_header(file, line, name)
  }
  close(file)
}

NR != FNR { is_source[sources[++source_count] = $0] = 1; next }
/^(#|$)/ { next }
$1 == "layer" && NF == 2 { rank[$2] = FNR; next }
$1 == "part" && NF == 3 && $3 in rank { rank[$2] = rank[$3]; next }
$1 == "library" && NF == 4 { library_folder[$2] = $3; library_pattern[$2] = $4; next }
$1 == "standard" && NF == 3 { standard_pattern[$2] = $3; next }
$1 == "never" && NF > 2 {
  for (field = 3; field <= NF; ++field) {
    never_folder[++never_count] = $2
    never_path[never_count] = $field
  }
  next
}
{ report(FILENAME, FNR, "this line is not a rule") }

END {
  for (source = 1; source <= source_count; ++source) check_file(sources[source])
  exit errors > 0
}
