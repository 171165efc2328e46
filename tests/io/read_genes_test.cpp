#include <cmath>
#include <numeric>
#include <random>

#include "io/inputs.hpp"

using namespace driversweep;
using namespace driversweep::io;
using namespace driversweep::test;

namespace {

/// "A-B B-C".
std::string format_edges(const Study& study, std::size_t variant_index = 0) {
  std::string text;
  for (const Edge& edge : study.networks.at(variant_index).network.get_edges())
    text += (text.empty() ? "" : " ") + study.genes[edge.a] + "-" + study.genes[edge.b];
  return text;
}

/// "name: A B; name: C".
std::string format_gene_sets(const Study& study, std::span<const Pathway> sets) {
  std::string text;
  for (const Pathway& set : sets)
    text += (text.empty() ? "" : "; ") + set.name + ": " + study.genes.join_names(set.genes);
  return text;
}

std::string make_mitab_row(const std::string& a, const std::string& b, const std::string& species,
                           const std::string& score) {
  return "x:1\tx:2\t-\t-\tuniprotkb:OLD(gene name synonym)|uniprotkb:" + a + "(gene name)\tuniprotkb:" + b +
         "(gene name)\tpsi-mi:\"MI:0018\"(two hybrid)\t-\t-\ttaxid:9606(human)\ttaxid:" + species + "\t-\t-\t-\t" +
         score + "\n";
}

}  // namespace

TEST_CASE("every network format gives the same edges") {
  const auto [edges, index] = GENERATE(table<std::string, std::string>({
      {"ID1 NA\nna id1\nID2 ID2\nID1 ID2\n", ""},
      {"Curated edges\n\nID1\tNA\nID2\tID1\n", ""},
      {"score,Gene B,Gene A\n0.5,NA,ID1\n1,ID1,ID2\n", ""},
      {"left right p\n1 2 0.5\n3 1 1\n", "1 ID1\n2 NA\n3 ID2\n4 TTN\n"},
      {"My network\nID1\tNA\nID2\tID1\n", ""},
      {"ID1\tNA\tY2H\nID2\tID1\tAP-MS\n", ""},
      {"ID1\tNA\t0.9\nID1\tNA\t0.9\nID1 ID2\t0.5\n", ""},
      {"ID1\tpp\tNA\t0.9\nID1\tpp\tNA\nID2 pp ID1\n", ""},
      {"\"from\" \"to\"\n\"e1\" \"ID1\" \"NA\"\n\"e2\" \"ID2\" \"ID1\"\n", ""},
      {"PARTICIPANT_A\tINTERACTION_TYPE\tPARTICIPANT_B\nID1\tbinds\tNA\nID1\tbinds\tID2\n\n"
       "PARTICIPANT\tPARTICIPANT_TYPE\tPARTICIPANT_NAME\nID1\tProteinReference\tID1_HUMAN\n",
       ""},
      {"Taxid interactor A\tTaxid interactor B\tAlias(es) interactor A\tAlias(es) interactor B\n"
       "taxid:9606\ttaxid:9606\tx:ID1(gene name)\tx:NA(gene name)\ntaxid:9606\ttaxid:9606\tx:ID1(gene "
       "name)\tx:ID2(gene name)\n",
       ""},
      {"id1\tna\tphysical\nid2\tid1\tpredicted\n", ""},
      {"u,v\nID1,NA\nID2,ID1\n", ""},
      {"a b\nID1 NA\nID2 ID1\n", ""},
      {",0,1\n0,ID1,NA\n1,ID2,ID1\n", ""},
      {"gene relation partner\nid1 phosphorylates na\nID2 -| ID1\n", ""},
      {"TTN\nId1 represses NA ID2\n", ""},
      {"source_gene\ttarget_gene\nID1\tNA\nID1 ID2\n", ""},
      {"protein1 protein2 combined_score\n9606.A 9606.B 400\n9606.A 9606.C 999\n",
       "#string_protein_id\tpreferred_name\tannotation\n9606.A\tID1\t5' end\n9606.B\tNA\t\xE9\n9606.C\tID2\t-\n"},
      {"#Official Symbol Interactor A\tOfficial Symbol Interactor B\tExperimental System Type\tOrganism ID Interactor "
       "A\t"
       "Organism ID Interactor B\nID1\tNA\tphysical\t9606\t9606\nID1\tID2\tphysical\t9606\t9606\n"
       "ID1\tRB1\tgenetic\t9606\t9606\nID1\tE7\tphysical\t9606\t10090\n",
       ""},
      {make_mitab_row("ID1", "NA", "9606", "-") + make_mitab_row("ID2", "\"ID1\"", "9606", "-") +
           make_mitab_row("ID1", "E7", "96061", "-"),
       ""},
  }));
  CAPTURE(edges);
  InputFixture inputs;
  inputs.networks = {{"n", inputs.write_file(edges), index.empty() ? "" : inputs.write_file(index)}};
  CHECK(format_edges(inputs.load_inputs()) == "ID1-ID2 ID1-NA");
}

TEST_CASE("a line of an adjacency list joins its first gene to the others") {
  InputFixture inputs;
  inputs.networks = {{"n", inputs.write_file(GENERATE(as<std::string>{}, "TP53 ATM MDM2\nKRAS BRAF\nMDM2 TP53\nTTN\n",
                                                      "TP53: ATM, MDM2\nKRAS: BRAF\n",
                                                      "gene\tpartners\nTP53\tATM,MDM2\nKRAS\tBRAF\n"))}};
  CHECK(format_edges(inputs.load_inputs()) == "ATM-TP53 BRAF-KRAS MDM2-TP53");
}

TEST_CASE("a spreadsheet date serial is converted to a gene only in a column of symbols") {
  const auto [text, expected_edges] = GENERATE(table<std::string, std::string>({
      {"44806\tTP53\n44627\tKRAS\n44621\tAPC\n37500\tAPC\n", "KRAS-MARCH7 SEPT2-TP53"},
      {"TP53\t44806\nKRAS\t44700\nAPC\tRB1\n", "44700-KRAS APC-RB1 SEPT2-TP53"},
      {"7157\t44806\n3845\t673\n324\t673\n", "324-673 3845-673 44806-7157"},
  }));
  InputFixture inputs;
  inputs.networks = {{"n", inputs.write_file(text)}};
  CHECK(format_edges(inputs.load_inputs()) == expected_edges);
  inputs.networks = {{"n", inputs.write_file("44806 1\n"), inputs.write_file("44806 TP53\n1 44896\n2 KRAS\n")}};
  CHECK(format_edges(inputs.load_inputs()) == "DEC1-TP53");
}

TEST_CASE("an adjacency list of numbers is detected by its distinct row lengths") {
  InputFixture inputs;
  inputs.networks = {{"n", inputs.write_file("1 2 3 4\n2 3 4\n3 4\n4\n")}};
  CHECK(format_edges(inputs.load_inputs()) == "1-2 1-3 1-4 2-3 2-4 3-4");
}

TEST_CASE("gene-like annotations are not parsed as neighbours") {
  const auto [first, second] = GENERATE(table<std::string, std::string>(
      {{"IDA;IPI", "IMP"}, {"MINT,DIP", "CORUM"}, {"BAF", ""}, {"TP53", ""}, {"P04637\tQ00987", "P01116"}}));
  InputFixture inputs;
  inputs.networks = {{"n", inputs.write_file("TP53\tMDM2\t" + first + "\nKRAS\tBRAF\t" + second + "\n")}};
  const Study study = inputs.load_inputs();
  CHECK(format_edges(study) == "BRAF-KRAS MDM2-TP53");
  CHECK(get_audit_count(study, "notes, which name no genes") == (first == "TP53" || first == "BAF" ? 1 : 2));
}

TEST_CASE("a name with a space in a tab-separated file is not split") {
  InputFixture inputs;
  inputs.add_mutations("S1\tB2M\nS2\tCD4\nPatient 3\n");
  inputs.networks = {{"n", inputs.write_file("CD4\tHLA DRB1\nB2M\tCD8A\n")}};
  const Study study = inputs.load_inputs();
  CHECK(format_calls(study) == "Patient 3:; S1: B2M; S2: CD4");
  CHECK(format_edges(study) == "B2M-CD8A CD4-HLA DRB1");
}

TEST_CASE("genes named like a header are data") {
  InputFixture inputs;
  inputs.networks = {{"n", inputs.write_file("GENE1\tGENE2\nGENE2\tGENE3\n")}};
  CHECK(format_edges(inputs.load_inputs()) == "GENE1-GENE2 GENE2-GENE3");
}

TEST_CASE("each min_confidence yields a variant with the edges at or above it") {
  const std::string edges = GENERATE(as<std::string>{}, "A B 0.7\nB C 0.699\nC B 0.2\nC D 0.1\n",
                                     "protein1 protein2 combined_score\nA B 700\nB C 699\nC D 150\n",
                                     make_mitab_row("A", "B", "9606", "intact-miscore:0.7") +
                                         make_mitab_row("B", "C", "9606", "author score:1|intact-miscore:0.5") +
                                         make_mitab_row("C", "D", "9606", "-"));
  InputFixture inputs;
  inputs.networks = {{"n", inputs.write_file(edges), "", {0.7, 0.5}}};
  const Study study = inputs.load_inputs();
  CHECK(format_edges(study, 0) == "A-B");
  CHECK(format_edges(study, 1) == "A-B B-C");
  CHECK(study.networks[1].min_confidence == 0.5);
}

TEST_CASE("networks that would be misparsed are rejected") {
  const auto [edges, index, message] = GENERATE(table<std::string, std::string, std::string>({
      {"1 2 1\n1 7 1\n", "1 A\n2 B\n", "f1:2: \"7\" is not in the index f2"},
      {"1 2 1\n", "1 A\n2 B\n1 C\n", "f2:3: the index gives 1 a second gene"},
      {"A\tB\t1\nB\tC\t1\nC\n", "", "f1:3: the row has 1 column where"},
      {"A B 1\nB C high\n", "", "f1:2: \"high\" in column 3 is not a plain number"},
      {"0\t" + make_mitab_row("A", "B", "9606", "-"), "", "not in PSI-MITAB's order"},
      {make_mitab_row("A", "B", "9606", "-\tintact-miscore:0.7"), "", "not in PSI-MITAB's order"},
      {"A B\n", "", "no edge has a confidence"},
      {"TP53 0.4\nKRAS 0.1\n", "", "holds numbers"},
      {"A B 0.4\n", "", "lower it to at most 0.4"},
  }));
  InputFixture inputs;
  inputs.networks = {{"n", inputs.write_file(edges), index.empty() ? "" : inputs.write_file(index), {0.5}}};
  CHECK_THAT(inputs.get_error_message(), contains_text(message));
}

TEST_CASE("the audit names frequent genes that a network lacks, and other identifiers are rejected") {
  InputFixture inputs;
  inputs.add_mutations("S1 TP53 TTN\nS2 KRAS TTN\nS3 TP53 TTN APC\nS4\n");
  inputs.networks = {{"n", inputs.write_file("TP53 KRAS\n")}};
  CHECK_THAT(format_audit(inputs.load_inputs().audit),
             contains_text("2 of 4 altered genes in the network: 50%") && contains_text("1 row read as an edge list") &&
                 contains_text("2 altered genes are missing from the network (TTN in 75.0% of samples)"));
  inputs.networks = {{"n", inputs.write_file("7157 3845\n")}};
  CHECK_THAT(inputs.get_error_message(),
             contains_text("share no genes") && contains_text("APC") && contains_text("3845"));
}

TEST_CASE("the order of lines changes neither the study nor its audit") {
  std::mt19937 random{GENERATE(1U, 2U, 3U)};
  std::vector<std::string> calls(200);
  std::vector<std::string> edges(200);
  const auto make_random_gene = [&] { return (random() % 2 == 0 ? "g" : "G") + std::to_string(random() % 40); };
  for (auto& line : calls)
    line = "S" + std::to_string(random() % 30) + "\t" + make_random_gene() + "\t" + make_random_gene() + "(A)\n";
  for (auto& line : edges)
    line = make_random_gene() + "\t" + make_random_gene() + "\t0." + std::to_string(random() % 10) + "\n";
  const auto load_shuffled_study = [&] {
    InputFixture inputs;
    const auto write_shuffled_file = [&](std::vector<std::string>& lines) {
      std::ranges::shuffle(lines, random);
      return inputs.write_file(std::accumulate(lines.begin(), lines.end(), std::string{}));
    };
    inputs.cohort.mutations = {write_shuffled_file(calls)};
    inputs.networks = {{"n", write_shuffled_file(edges), "", {0.3}}};
    return inputs.load_inputs();
  };
  const Study first = load_shuffled_study();
  const Study second = load_shuffled_study();
  CHECK((first.cohort == second.cohort && first.copy_number == second.copy_number));
  CHECK((first.networks[0].network == second.networks[0].network));
  CHECK(format_audit(first.audit) == format_audit(second.audit));
}

TEST_CASE("every kind of gene list gives the same genes") {
  const std::string text =
      GENERATE(as<std::string>{}, "\uFEFFGene Symbol\r\ntp53\r\n\r\nNA\r\nKRAS\r\nTP53", "TP53, KRAS, NA\n",
               "TP53 0.4\nKRAS 0.1\nNA 0\n", "Tier\tSymbol\n1\tTP53\n1\tKRAS\n2\tNA\n",
               "\"\",\"x\"\n\"1\",\"TP53\"\n\"2\",\"KRAS\"\n\"3\",\"NA\"\n", "Our gene list\n\nTP53\nKRAS\nNA\n",
               "TP53\tdriver\nKRAS\tdriver\nNA\tpassenger\n", "Cancer genes\nTP53 # sure\nKRAS\nNA\n",
               "x\nTP53\nKRAS\nNA\n", "Entrez,Name\n1,TP53\n2,KRAS\n3,NA\n", "KRAS\nNA\nTP53\ngene\n",
               "NA\nTP53 KRAS\nNA\n", "V1\nTP53\nKRAS\nNA\n", "0\nTP53\nKRAS\nNA\n",
               "HALLMARK_P53_PATHWAY\n> Its genes\nTP53\nKRAS\nNA\n", "TP53\tLUAD\nKRAS\tLUAD\nNA\tLUAD\n");
  CAPTURE(text);
  InputFixture inputs;
  inputs.references = {{"known", {inputs.write_file(text)}}};
  const Study study = inputs.load_inputs();
  CHECK(study.genes.join_names(study.references.at(0).genes) == "KRAS NA TP53");
}

TEST_CASE("lines with several genes are read completely, and a table without a header gives its first column") {
  const auto [text, expected_genes] = GENERATE(table<std::string, std::string>({
      {"TP53, KRAS, APC\nRB1, ATM\n", "APC ATM KRAS RB1 TP53"},
      {"TP53 KRAS APC\nRB1 ATM\n", "APC ATM KRAS RB1 TP53"},
      {"['TP53', 'KRAS']\n", "KRAS TP53"},
      {"TP53\tP53,LFS1\nERBB2\tHER2\n", "ERBB2 TP53"},
      {"TP53,P04637,R175H\nKRAS,P01116,G12D\n", "KRAS TP53"},
      {"TP53,BRCA,LUAD\nKRAS,LUAD\n", "KRAS TP53"},
      {"gene\tpartner\nMDM2\tTP53\nMAX\tMYC\n", "MAX MDM2"},
      {"7157\tTP53\n44806\tKRAS\n", "KRAS TP53"},
  }));
  InputFixture inputs;
  inputs.cohort.genes = {inputs.write_file(text)};
  const Study study = inputs.load_inputs();
  CHECK(study.genes.join_names(study.heat_genes.value()) == expected_genes);
}

TEST_CASE("gene scores are used as heat, and p-values are converted to -log10") {
  InputFixture inputs;
  inputs.cohort.scores = {inputs.write_file("gene\tscore\tq\nTP53\t2.5\t0.01\nKRAS\tNA\t1\ntp53\t1\t0.1\n")};
  const auto scores = inputs.load_inputs().gene_scores;
  CHECK((std::isnan(scores.at(0)) && scores.at(1) == 2.5));
  inputs.cohort.scores.column = "q";
  CHECK(inputs.load_inputs().gene_scores == std::vector<double>{0, 2});
  for (const char* text : {"gene,adj.P.Val\nTP53,0.01\nKRAS,1\n", "gene,-log10(q)\nTP53,2\nKRAS,0\n",
                           "2 TP53\n0 KRAS\n", "q\nTP53\t0.01\nKRAS\t1\n"}) {
    inputs.cohort.scores = {inputs.write_file(text)};
    CHECK(inputs.load_inputs().gene_scores == std::vector<double>{0, 2});
  }
  inputs.cohort.scores = {inputs.write_file("TP53 1\nKRAS -1\n")};
  CHECK_THAT(inputs.get_error_message(), contains_text(":2: -1 cannot be heat"));
}

TEST_CASE("a previous symbol overrides an alias, and an approved or ambiguous name is unchanged") {
  InputFixture inputs;
  inputs.cohort.aliases = inputs.write_file(
      "symbol\tstatus\talias_symbol\tprev_symbol\nNEW1\tApproved\t\"TWICE|ONCE|NA\"\tOLD\n"
      "NEW2\tApproved\tOLD|TWICE|NEW1\t\nGONE\tEntry Withdrawn\tLOST\t\n");
  const auto [name, approved] = GENERATE(table<std::string, std::string>(
      {{"old", "NEW1"}, {"ONCE", "NEW1"}, {"TWICE", "TWICE"}, {"NEW1", "NEW1"}, {"NA", "NA"}, {"LOST", "LOST"}}));
  inputs.networks = {{"n", inputs.write_file("A " + name)}};
  CHECK(format_edges(inputs.load_inputs()) == "A-" + approved);
}

TEST_CASE("every pathway format gives the same sets") {
  const std::string text = GENERATE(
      as<std::string>{}, "Z, late\t\tRB1\tcdk4\t\t\n\nGrowth\tna\tKRAS\tBRAF,1.0\tKRAS\nEmpty\tna\n",
      "name\tdescription\tgenes\nZ, late\tna\tRB1\tCDK4\nGrowth\tna\tKRAS\tBRAF\n",
      "Z, late\tna\tRB1, CDK4\nGrowth\tna\tKRAS BRAF\n", "Z,\u00A0late\tRB1,CDK4\nGrowth\tKRAS\nGrowth\tBRAF\n",
      "Z, late\tWP45\tRB1\tCDK4\nGrowth\tR-HSA-9\tKRAS\tBRAF\n",

      "gene\tpathway\nRB1\tZ, late\nKRAS\tGrowth\nCDK4\tZ, late\nBRAF\tGrowth\n",
      "pathway,source,target,direction\n\"Z, late\",RB1,CDK4,undirected\nGrowth,KRAS,BRAF,directed\n");
  InputFixture inputs;
  inputs.pathways.pathways = inputs.write_file(text);
  inputs.pathways.pathway_network = inputs.write_file("Z, late\tGrowth\nGrowth\tOther\n");
  const Study study = inputs.load_inputs();
  const auto& pathways = study.pathway_inputs.pathways;
  CHECK(format_gene_sets(study, pathways) == "Growth: BRAF KRAS; Z, late: CDK4 RB1");
  CHECK(study.pathway_inputs.pathway_network == Relation{{0, 1}});
  if (text.starts_with("pathway")) {
    CHECK(
        (pathways[0].edges == std::vector<PathwayEdge>{{*study.genes.find("KRAS"), *study.genes.find("BRAF"), true}}));
    CHECK_FALSE(pathways[1].edges.at(0).is_directed);
  }
}

TEST_CASE("a set of the genes SET, SRC and DST is not parsed as a header") {
  InputFixture inputs;
  inputs.gene_sets = {{"sets", {inputs.write_file("Odd\tgenes\tSET\tSRC\tDST\n")}}};
  const Study study = inputs.load_inputs();
  CHECK(format_gene_sets(study, study.gene_sets.at(0).sets) == "Odd: DST SET SRC");
}

TEST_CASE("GMT's second cell is a description unless the file shows it to be a gene") {
  const auto [text, expected_sets] = GENERATE(table<std::string, std::string>({
      {"a\tTP53\tTP53\tMDM2\nb\tRAS\tKRAS\n", "a: MDM2 TP53; b: KRAS"},
      {"MYC_TARGETS\tMYC\tCDK4\nb\tAPOPTOSIS\tMYC\n", "MYC_TARGETS: CDK4; b: MYC"},
      {"a\tC1\tC2\nb\tC2\tC3\nc\tC3\tC4\nd\tC4\tC1\n", "a: C2; b: C3; c: C4; d: C1"},
      {"a\tATM\tAPC\nb\tAPC\tRB1\nc\tRB1\tMET\nd\tMET\tATM\n", "a: APC ATM; b: APC RB1; c: MET RB1; d: ATM MET"},
      {"a\tna\tATM\nDNA REPAIR GENES\nb\tna\tAPC\nc\tna\tMET\nd na RB1 MET\n", "a: ATM; b: APC; c: MET; d: MET RB1"},
  }));
  InputFixture inputs;
  inputs.pathways.pathways = inputs.write_file(text);
  const Study study = inputs.load_inputs();
  CHECK(format_gene_sets(study, study.pathway_inputs.pathways) == expected_sets);
}

TEST_CASE("sets in columns are rejected") {
  InputFixture inputs;
  inputs.pathways.pathways = inputs.write_file("Repair\tWnt\nna\tna\nATR\tAPC\n");
  CHECK_THAT(inputs.get_error_message(), contains_text("as in GMX"));
}

TEST_CASE("STRING links are detected without a header") {
  InputFixture inputs;
  inputs.networks = {
      {"n",
       inputs.write_file(GENERATE(as<std::string>{}, "9606.ENSP1 9606.ENSP2 800\n9606.ENSP1 9606.ENSP3 200\n",
                                  "9606.ENSP1 9606.ENSP2 0 800\n9606.ENSP1 9606.ENSP3 900 200\n")),
       "",
       {0.7}}};
  CHECK(format_edges(inputs.load_inputs()) == "9606.ENSP1-9606.ENSP2");
}

TEST_CASE("modules keep the order of their file") {
  const auto [text, expected_modules] = GENERATE(table<std::string, std::string>({
      {"TP53 MDM2 ATM\nKRAS BRAF\n", "1: ATM MDM2 TP53; 2: BRAF KRAS"},
      {"TP53\tMDM2\tATM\nKRAS\tBRAF\tRAF1\n", "1: ATM MDM2 TP53; 2: BRAF KRAS RAF1"},
      {"z\tna\tTP53\tMDM2\na\tna\tKRAS\n", "z: MDM2 TP53; a: KRAS"},
      {"z\tfound\tTP53\tMDM2\na\tfound\tKRAS\n", "z: MDM2 TP53; a: KRAS"},
      {"module_2 TP53 MDM2\nmodule_1 KRAS\n", "module_2: MDM2 TP53; module_1: KRAS"},
      {"module\tsize\tgenes\n1\t2\tMDM2 TP53\n", "1: MDM2 TP53"},
  }));
  InputFixture inputs;
  inputs.modules = inputs.write_file(text);
  const Study study = inputs.load_inputs();
  CHECK(format_gene_sets(study, study.modules) == expected_modules);
}

TEST_CASE("RNAs are those of the user's lists, or else of the relations") {
  InputFixture inputs;
  PathwayFiles& files = inputs.pathways;
  files.mirnas = inputs.write_file("hsa-mir-21\nhsa-let-7a-1\n");
  files.mirna_gene =
      inputs.write_file("gene\tmiRNA\nPTEN\thsa-miR-21-5p\nPTEN\thsa-miR-21-3p\nRB1\thsa-miR-9\nKRAS\tlet-7a\n");
  files.lncrna_gene = inputs.write_file("XIST,PTEN\nH19,KRAS\n");
  files.mirna_lncrna = inputs.write_file("hsa-miR-21\txist\n");
  files.mirna_attributes = {inputs.write_file("id\tS1\nhsa-let-7a-1\t1\nhsa-mir-9\t5\nhsa-let-7a-2\t2\n")};
  const Study study = inputs.load_inputs();
  const PathwayInputs& pathway_inputs = study.pathway_inputs;
  CHECK(pathway_inputs.mirnas.names == std::vector<std::string>{"hsa-let-7a", "hsa-mir-21"});
  CHECK(pathway_inputs.lncrnas.names == std::vector<std::string>{"H19", "XIST"});
  CHECK(pathway_inputs.mirnas.genes == Relation{{0, 0}, {1, 1}});
  CHECK(pathway_inputs.lncrnas.genes == Relation{{0, 0}, {1, 1}});
  CHECK(pathway_inputs.mirna_lncrna == Relation{{1, 1}});
  CHECK(pathway_inputs.mirnas.attributes.at(0).rows == std::vector<std::uint32_t>{0});
  CHECK(pathway_inputs.mirnas.attributes.at(0).values == std::vector<float>{1.5});
  files.mirnas = inputs.write_file("MIMAT0000076\n");
  CHECK_THAT(inputs.get_error_message(), contains_text("no row matches the RNAs in use, such as mimat0000076"));
}
