# Compares the planted modules and pairs with the results. Reads a table of modules, one of pairs,
# and then truth.tsv.

function get_cell(name) { return $(column[name]) }

function count_shared_genes(planted, module,    genes, i, count) {
  split(planted, genes, " ")
  for (i in genes) count += index(" " module " ", " " genes[i] " ") > 0
  return count + 0
}

FNR == 1 {
  split("", column)
  for (i = 1; i <= NF; i++) column[$i] = i
  next
}

"module" in column { modules[++module_count] = get_cell("genes") }

"rank" in column { rank[get_cell("pathway_a"), get_cell("pathway_b")] = rank[get_cell("pathway_b"), get_cell("pathway_a")] = get_cell("rank") }

"kind" in column && get_cell("kind") == "module" {
  best = "nothing"
  for (i = 1; i <= module_count; i++)
    if (count_shared_genes(get_cell("genes"), modules[i]) > count_shared_genes(get_cell("genes"), best)) best = modules[i]
  printf "planted module  %s\n         found  %s\n", get_cell("genes"), best
}

"kind" in column && get_cell("kind") == "pair" {
  pair_rank = rank[get_cell("pathway_a"), get_cell("pathway_b")]
  printf "planted pair    %s + %s\n         found  %s\n", get_cell("pathway_a"), get_cell("pathway_b"), pair_rank ? "at rank " pair_rank : "nothing"
}
