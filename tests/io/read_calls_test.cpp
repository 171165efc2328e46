#include <filesystem>
#include <map>

#include "io/inputs.hpp"
#include "support/write_archive.hpp"

using namespace driversweep;
using namespace driversweep::io;
using namespace driversweep::test;

namespace {

const std::string short_maf_header = "Hugo_Symbol\tVariant_Classification\tTumor_Sample_Barcode\n";
const std::string hgnc_table =
    "hgnc_id\tsymbol\tprev_symbol\tentrez_id\tensembl_gene_id\tuniprot_ids\n"
    "HGNC:11998\tTP53\t\t7157\tENSG00000141510\tP04637\nHGNC:6407\tKRAS\t\t3845\tENSG00000133703\tP01116\n"
    "HGNC:6973\tMDM2\t\t4193\tENSG00000135679\tQ00987\nHGNC:5\tA1BG\t\t1\t\t\nHGNC:7\tA2M\t\t2\t\t\n";

std::string make_vep_vcf(const std::string& meta_lines, const std::string& samples, const std::string& records) {
  return "##fileformat=VCFv4.2\n##INFO=<ID=CSQ,Number=.,Type=String,Description=\"Consequence annotations from Ensembl "
         "VEP. Format: Allele|Consequence|SYMBOL|Protein_position\">\n" +
         meta_lines + "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t" + samples + "\n" + records;
}

std::string get_scratch_path(const InputFixture& inputs, const std::string& name) {
  return inputs.scratch.get_directory() + "/" + name;
}

/// `second_rows` fills a second sheet.
std::string write_workbook(InputFixture& inputs, const std::string& strings, const std::string& rows,
                           const std::string& second_rows = "") {
  return write_archive(
      get_scratch_path(inputs, "book.xlsx"),
      {{"xl/workbook.xml",
        R"(<workbook><sheets><sheet name="One" r:id="a"/><sheet name="Two" r:id="b"/></sheets></workbook>)"},
       {"xl/_rels/workbook.xml.rels",
        R"(<Relationships><Relationship Id="a" Type="x/worksheet" Target="1.xml"/>)"
        R"(<Relationship Id="b" Type="x/worksheet" Target="/xl/2.xml"/></Relationships>)"},
       {"xl/sharedStrings.xml", "<sst>" + strings + "</sst>"},
       {"xl/1.xml", "<worksheet>" + rows + "</worksheet>"},
       {"xl/2.xml", "<worksheet>" + second_rows + "</worksheet>"}});
}

std::string format_network_edges(const Study& study) {
  std::string text;
  for (const Edge& edge : study.networks.at(0).network.get_edges())
    text += std::format("{}-{} {}; ", study.genes[edge.a], study.genes[edge.b], edge.confidence);
  return text;
}

}  // namespace

TEST_CASE("every tool's table gives the same records") {
  const std::string text = GENERATE(
      as<std::string>{},
      "icgc_mutation_id\ticgc_donor_id\ticgc_sample_id\tchromosome\tchromosome_start\treference_genome_allele\t"
      "mutated_to_allele\tconsequence_type\taa_mutation\tgene_affected\n"
      "MU1\tS1\tSA1\t17\t50\tC\tT\tsynonymous_variant\tL9L\tENSG00000141510\n"
      "MU1\tS1\tSA1\t17\t50\tC\tT\tmissense_variant\tR175H\tENSG00000141510\n"
      "MU2\tS1\tSA1\t12\t60\tG\tA\tsynonymous_variant\tG60G\tENSG00000133703\n",
      "Gene name\tSample name\tMutation AA\tMutation "
      "Description\tCHROMOSOME\tGENOME_START\tGENOMIC_WT_ALLELE\tGENOMIC_MUT_ALLELE\n"
      "TP53\tS1\tp.R175H\tSubstitution - Missense\t17\t50\tC\tT\n"
      "TP53_ENST00000001\tS1\tp.R175H\tSubstitution - Missense\t17\t50\tC\tT\n"
      "KRAS\tS1\tp.G60=\tSubstitution - coding silent\t12\t60\tG\tA\n",
      "## VEP\n#Uploaded_variation\tLocation\tAllele\tGene\tConsequence\tProtein_position\tExtra\n"
      "17_50_C/T\t17:50\tT\tENSG1\tmissense_variant,splice_region_variant\t175\tIND=S1;ZYG=HET;SYMBOL=TP53\n"
      "17_70_C/T\t17:70\tT\tENSG1\tstop_gained\t9\tIND=S1;ZYG=HOMREF;SYMBOL=TP53\n"
      "12_60_G/A\t12:60\tA\tENSG2\tsynonymous_variant\t60\tIND=S1;SYMBOL_SOURCE=HGNC;SYMBOL=KRAS\n",
      "Chr\tStart\tRef\tAlt\tFunc.refGene\tGene.refGene\tExonicFunc.refGene\tAAChange.refGene\n"
      "chr17\t50\tC\tT\texonic\tTP53\tnonsynonymous SNV\tTP53:NM_1:exon5:c.G524A:p.R175H\n"
      "chr12\t60\tG\tA\texonic\tKRAS\tsynonymous SNV\tKRAS:NM_2:exon3:c.T180A:p.G60G\n"
      "chr12\t90\tG\tA\tintronic\tMDM2\t.\t.\n",
      "Chrom,Pos,Ref,Alt,VariantInfo,ProteinChange,HugoSymbol,EntrezGeneID,ModelID\n"
      "chr17,50,C,T,missense_variant,p.R175H,,7157.0,S1\nchr12,60,G,A,synonymous_variant,p.G60=,KRAS,3845.0,S1\n",
      "sample\tgene\tchrom\tstart\tref\talt\tAmino_Acid_Change\teffect\n"
      "S1\tTP53\tchr17\t50\tC\tT\tp.R175H\tmissense_variant\nS1\tKRAS\tchr12\t60\tG\tA\tp.G60=\tsynonymous_variant\n",
      "sample\tgene\tchrom\tstart\tref\talt\tTumor_Sample_Barcode\tAmino_Acid_Change\teffect\tcallers\tdna_vaf\n"
      "S1\tTP53\tchr17\t50\tC\tT\tS1-01D\tp.R175H\tmissense_variant;splice_region_variant\tmuse;mutect2\t0.3\n"
      "S1\tKRAS\tchr12\t60\tG\tA\tS1-01D\tp.G60=\tsynonymous_variant\tmuse\t0.2\n",
      "#Uploaded_variation\tLocation\tAllele\tGene\tConsequence\tProtein_position\tExtra\n"
      "rs1\t17:50\tT\tENSG1\tmissense_variant\t175\tIND=S1;REF_ALLELE=C;SYMBOL=TP53\n"
      "rs2\t17:70\tT\tENSG1\tstop_gained\t9\tIND=NORMAL;REF_ALLELE=C;SYMBOL=TP53\n"
      "rs3\t12:60\tA\tENSG2\tsynonymous_variant\t60\tIND=S1;REF_ALLELE=G;SYMBOL=KRAS\n",
      make_vep_vcf("", "NORMAL\tTUMOR",
                   "chr17\t50\t.\tC\tT\t.\tPASS\tDP=9;CSQ=T|intron_variant|TP53|,T|missense_variant|TP53|175/393,"
                   "T|upstream_gene_variant|WRAP53|\tGT\t0/0\t0/1\n"
                   "chr17\t70\t.\tC\tT\t.\tPASS\tCSQ=T|stop_gained|TP53|9\tGT\t0/1\t0/1\n"
                   "chr17\t80\t.\tC\tT\t.\tweak_evidence\tCSQ=T|stop_gained|TP53|9\tGT\t0/0\t0/1\n"
                   "chr12\t60\t.\tG\tA\t.\t.\tCSQ=A|synonymous_variant|KRAS|60\tDP\t9\t9\n"),
      "##fileformat=VCFv4.2\n##INFO=<ID=ANN,Description=\"Annotations: 'Allele | Annotation | Gene_Name | HGVS.p' \">\n"
      "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n17\t50\t.\tC\tT\t.\t.\tANN=T|missense_variant|TP53|p.Arg175His\n"
      "12\t60\t.\tG\tA\t.\t.\tANN=A|synonymous_variant|KRAS|p.Gly60Gly\n");
  CAPTURE(text);
  InputFixture inputs;
  inputs.cohort.mutations = {inputs.scratch.write_file("S1.vep.txt", text)};
  inputs.cohort.aliases = inputs.write_file(hgnc_table);
  inputs.keeps_mutation_records = true;
  const Study study = inputs.load_inputs();
  CHECK(format_records(study) == "S1 KRAS silent 60 12:60 G>A; S1 TP53 missense 175 17:50 C>T");
  CHECK(format_calls(study) == "S1: TP53");
}

TEST_CASE("each sample of a VCF gets the annotation of its own allele") {
  InputFixture inputs;
  inputs.add_mutations(make_vep_vcf(
      "", "A\tB\tC",
      "17\t50\t.\tCA\tC,CAA\t.\t.\tCSQ=-|frameshift_variant|TP53|3,AA|intron_variant|TP53|\tGT\t0/2\t0|1\t./.\n"));
  CHECK(format_calls(inputs.load_inputs()) == "A:; B: TP53; C:");
}

TEST_CASE("of two samples in a VCF, the normal one is recognised or the file is rejected") {
  const auto [meta_lines, samples, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"", "P1N\tP1T", "P1T: TP53"},
      {"##tumor_sample=B\n", "A\tB", "B: TP53"},
      {"##normal_sample=A\n", "A\tB", "B: TP53"},
      {"##tumor_sample=A\n##tumor_sample=B\n", "A\tB", "A:; B: TP53"},
      {"", "P1-T1\tP1_relapse", "P1-T1:; P1_relapse: TP53"},
      {"", "A\tB", ""},
  }));
  InputFixture inputs;
  inputs.add_mutations(
      make_vep_vcf(meta_lines, samples, "17\t50\t.\tC\tT\t.\t.\tCSQ=T|stop_gained|TP53|9\tGT\t0/0\t0/1\n"));
  if (expected.empty())
    CHECK_THAT(inputs.get_error_message(), contains_text("may be the matched normal"));
  else
    CHECK(format_calls(inputs.load_inputs()) == expected);
}

TEST_CASE("rows that are not somatic calls count only if accepted") {
  InputFixture inputs;
  inputs.add_mutations(
      "gene\tsample\tFILTER\tMutation_Status\tValidation_Status\nTP53\tS1\twga\tSomatic\tValid\nAPC\tS1\toxog;wga\t\t\n"
      "RB1\tS1\tPASS\tUncalled\t\nNF1\tS1\t.\t\tInvalid\nATM\tS1\t\tGermline\t\n");
  const Study study = inputs.load_inputs();
  CHECK(format_calls(study) == "S1: TP53");
  for (const char* reason : {"failed a filter", "uncalled", "failed validation", "germline"})
    CHECK(get_audit_count(study, reason) == 1);
  inputs.cohort.accepted_filters = {"OxoG"};
  CHECK(format_calls(inputs.load_inputs()) == "S1: APC TP53");
  inputs.cohort.accepted_filters = {"all"};
  CHECK(format_calls(inputs.load_inputs()) == "S1: APC NF1 RB1 TP53");
}

TEST_CASE("matrices give the same cohort either way round, with counts, classes or protein changes") {
  const std::string text = GENERATE(
      as<std::string>{}, "gene\tS1\tS2\nTP53\t2\t0\nKRAS\t1\t0\nAPC\t0\t7\n",
      "sample\tTP53\tKRAS\tAPC\tage\nS1\t1\t1\t0\t61\nS2\t0\t0\t1\t47\n",
      ",APC (324),KRAS (3845),TP53 (7157)\nS1,0.0,1.0,2.0\nS2,1.0,0.0,0.0\n",
      "S1\tS2\nTP53\tMulti_Hit\tSilent\nKRAS\tAmp;Missense_Mutation\t0\nAPC\t\tstop_gained\n",
      "Gene,S1,S2\nTP53,p.R175H,WT\nKRAS,G12D,p.G60=\nAPC,NA,p.T1556Nfs*3\n",
      "gene\tS1\tS2\nTP53\t1\t0\nKRAS_AMP\t1\t0\nAPC(D)\t0\t1\n",
      "sample\tgene\tstatus\nS1\tTP53\tDeep Deletion\nS1\tKRAS\tAmplification\nS1\tAPC\tGain\nS2\tAPC\tHOMDEL\n",
      "sample\tgene\talteration\nS1\tTP53\t-2\nS1\tKRAS\t2\nS1\tAPC\t1\nS2\tAPC\t-2\nS2\tKRAS\t0\n");
  CAPTURE(text);
  InputFixture inputs;
  inputs.add_mutations(text);
  CHECK(format_calls(inputs.load_inputs()) == "S1: KRAS TP53; S2: APC");
}

TEST_CASE("a large matrix of 0, 1 and 2 is ambiguous") {
  InputFixture inputs;
  std::string text = "gene\tS1\tS2\nTP53\t2\t0\n";
  for (int index = 0; index < 30; ++index) text += std::format("G{}\t0\t1\n", index);
  inputs.add_mutations(text);
  CHECK_THAT(inputs.get_error_message(), contains_text("may be mutation counts or GISTIC's calls"));
}

TEST_CASE("GISTIC peaks and CoMEt's gene groups are single events") {
  InputFixture inputs;
  inputs.cohort.copy_number = {
      inputs.scratch.write_file(
          "amp_genes.conf_99.txt",
          "cytoband\t17q12\t8q24\t\nq value\t0.1\t0.2\t\nresidual q value\t0.1\t0.2\t\n"
          "wide peak boundaries\tchr17:1-9\tchr8:2-3\t\ngenes in wide peak\tERBB2\t[MYC]\t\n\tTCAP\t\t\n"),
      inputs.scratch.write_file("all_lesions.conf_99.txt",
                                "Unique Name\tDescriptor\tWide Peak Limits\tAmplitude Threshold\tS1\tS2\n"
                                "Amplification Peak 1\t8q24 \tchr8:2-3(probes 1:2) \t0: t<0.1\t1\t2\n"
                                "Amplification Peak 2\t17q12\tchr17:1-9(probes 5:6)\t0: t<0.1\t2\t0\n"
                                "Amplification Peak 2 - CN values\t17q12\tchr17:1-9(probes 5:6)\tActual\t1.7\t0.01\n")};
  inputs.add_mutations("S1\tTP53\tCDKN2A,MTAP(D)\nS2\tTP53\n");
  CHECK(format_events(inputs.load_inputs()) ==
        "mutation TP53 0: S1 S2; deletion CDKN2A MTAP 0: S1; amplification ERBB2 TCAP 17 17q12: S1; amplification MYC "
        "8 8q24: S2");
}

TEST_CASE("per-sample files in a directory or archive are named after the file where they name no sample") {
  InputFixture inputs;
  const std::map<std::string, std::string> files{
      {"calls/a.1.maf", short_maf_header + "TP53\tSplice_Site\t__UNKNOWN__\n"},
      {"calls/x/b.maf", "Hugo_Symbol\tVariant_Classification\n"},
      {"calls/c.maf", short_maf_header + "KRAS\tSplice_Site\tTARGET-10-PAAAAA-09A\n"},
      {"calls/MANIFEST.txt", "id"}};
  for (const auto& [name, text] : files) inputs.scratch.write_file(name, text);
  const std::string name = GENERATE(as<std::string>{}, "", "calls.tar.gz", "calls.zip");
  inputs.cohort.mutations = {name.empty() ? inputs.scratch.get_directory() + "/calls"
                                          : write_archive(get_scratch_path(inputs, name), files)};
  const Study study = inputs.load_inputs();
  CHECK(format_calls(study) == "TARGET-10-PAAAAA: KRAS; a.1: TP53; b:");
  CHECK(study.digests.size() == (name.empty() ? 3 : 1));
}

TEST_CASE("an archive's errors name the archive, and its members stay inside it") {
  InputFixture inputs;
  inputs.cohort.mutations = {write_archive(get_scratch_path(inputs, "a.tar.gz"), {{"study/data_mutations.txt", ""}})};
  CHECK_THAT(inputs.get_error_message(), contains_text("a.tar.gz/study/data_mutations.txt: the file is empty"));
  const std::string outside_path = inputs.scratch.get_directory() + "/outside.maf";
  for (const std::string& name : {outside_path, "../../../../../.." + outside_path}) {
    inputs.cohort.mutations = {write_archive(get_scratch_path(inputs, "b.tar.gz"), {{name, "text"}})};
    CHECK_THAT(inputs.get_error_message(), contains_text("lies outside the archive"));
    CHECK_FALSE(std::filesystem::exists(outside_path));
  }
}

TEST_CASE("a workbook is read as its only sheet, or the only one in the expected format") {
  InputFixture inputs;
  const std::string strings =
      "<si><t>sample</t></si><si><r><t>ge</t></r><r><t>ne</t></r><rPh><t>x</t></rPh></si><si><t>TP53</t></si>";
  const std::string rows =
      R"(<row r="2"><c r="A2" t="s"><v>0</v></c><c r="C2" t="s"><v>1</v></c></row>)"
      R"(<row r="3"><c r="A3" t="inlineStr"><is><t>S 1</t></is></c><c r="C3" t="s"><v>2</v></c></row>)"
      R"(<row><c><v>7</v></c><c/><c><v>44806</v></c></row><row><c t="str"><v>S2</v></c></row>)";
  inputs.cohort.mutations = {write_workbook(inputs, strings, rows)};
  CHECK(format_calls(inputs.load_inputs()) == "7: SEPT2; S 1: TP53; S2:");
  write_workbook(inputs, strings, rows, rows);
  CHECK_THAT(inputs.get_error_message(), contains_text(R"(several sheets ("One", "Two"))"));
  write_workbook(inputs, strings,
                 R"(<row><c t="s"><v>0</v></c><c t="str"><v>cancer_type</v></c></row>)"
                 R"(<row><c t="str"><v>S2</v></c><c t="str"><v>LUAD</v></c></row>)",
                 rows);
  inputs.cohort.cancer_types.path = inputs.cohort.mutations.front();
  const Study study = inputs.load_inputs();
  CHECK(format_calls(study) == "7: SEPT2; S 1: TP53; S2:");
  CHECK(study.cancer_types == std::vector<std::string>{"LUAD"});
  CHECK_THAT(format_audit(study.audit), contains_text("1 sheet skipped: another format (sheet 2 was read)"));
  write_workbook(inputs, strings, rows + R"(<mergeCell ref="A6:A9"/>)");
  CHECK_THAT(inputs.get_error_message(), contains_text("merged across rows"));
}

TEST_CASE("the audit holds no name of a sample, a patient or a file") {
  InputFixture inputs;
  inputs.scratch.write_file("MARK1/data_mutations.txt",
                            short_maf_header + "TP53\tSplice_Site\tMARK2\nKRAS\tSplice_Site\tMARK2\nAPC\tMARK3\tS3\n");
  inputs.scratch.write_file("MARK1/data_trial_MARK4.seg", "text");
  inputs.cohort.mutations = {inputs.scratch.get_directory() + "/MARK1",
                             inputs.scratch.write_file("MARK5.txt", "S4\tMARK6\tTP53\n")};
  inputs.cohort.cancer_types.path = inputs.write_file("sample\ttype\nMARK2\tMARK2\nS4\tLUAD\n");
  inputs.pathways.gene_attributes = {inputs.scratch.write_file("MARK7.tsv", "gene\tMARK8\nTP53\t0.5\n")};
  CHECK_THAT(format_audit(inputs.load_inputs().audit),
             !contains_text("MARK") && !contains_text("mark") && contains_text("first on line 4"));
}

TEST_CASE("exported graphs and tables of ids give the same edges") {
  const std::string text = GENERATE(
      as<std::string>{},
      R"(<?xml version="1.0"?><graphml><key id="a" for="node" attr.name="name"/><key id="w" for="edge" attr.name="weight">)"
      R"(<default>0.5</default></key><graph><edge source="n0" target="n1"><data key="w">0.9</data></edge>)"
      R"(<node id="n0"><data key="a">TP53</data></node><node id="n1"><data key="a">MDM2</data></node><node id="KRAS"/>)"
      R"(<edge source="n0" target="KRAS"/></graph></graphml>)",
      R"([{"edgeAttributes":[{"po":5,"n":"score","v":"0.9"},{"po":6,"n":"score","v":"0.5"}]},)"
      R"({"nodes":[{"@id":0,"n":"TP53"},{"@id":1,"n":"MDM2"},{"@id":2,"n":"KRAS"},{"@id":3,"n":"ATP"}]},)"
      R"({"nodeAttributes":[{"po":3,"n":"type","v":"smallmolecule"}]},)"
      R"({"edges":[{"@id":5,"s":0,"t":1},{"@id":6,"s":0,"t":2},{"@id":7,"s":0,"t":3}]}])",
      R"([{"CXVersion":"2.0"},{"attributeDeclarations":[{"nodes":{"name":{"a":"n"}}}]},)"
      R"({"nodes":[{"id":0,"v":{"n":"TP53"}},{"id":1,"v":{"n":"MDM2"}},{"id":2,"v":{"n":"KRAS"}}]},)"
      R"({"edges":[{"id":0,"s":0,"t":1,"v":{"weight":0.9}},{"id":1,"s":0,"t":2,"v":{"weight":0.5}}]}])",
      R"([{"CXVersion":"2.0"},{"attributeDeclarations":[{"edges":{"weight":{"a":"w","d":"double","v":0.5}},)"
      R"("nodes":{"type":{"v":"chemical"}}}]},{"nodes":[{"id":0,"v":{"name":"TP53","type":"protein"}},)"
      R"({"id":1,"v":{"name":"MDM2","type":"protein"}},{"id":2,"v":{"name":"KRAS","type":"gene"}},{"id":3}]},)"
      R"({"edges":[{"id":0,"s":0,"t":1,"v":{"w":0.9}},{"id":1,"s":0,"t":2},{"id":2,"s":0,"t":3}]}])",
      "SUID,name,weight\n81,TP53 (interacts with) MDM2,0.9\n82,KRAS (pp) TP53,0.5\n",
      "TP53 MDM2 {'kind': 'a b', 'weight': np.float64(0.9)}\nTP53 KRAS {'weight': 0.5, 'year': 2020}\n",
      ",TP53,MDM2,KRAS\nTP53,0,0.9,0.5\nMDM2,0.9,0,0\nKRAS,0.5,0,0\n",
      "P53_HUMAN\t7157\tMDM2_HUMAN\t4193\t0.9\texperiments:a,b\nP53_HUMAN\t7157\tRASK_HUMAN\t3845\t0.5\texperiments:"
      "a\n",
      "P53_HUMAN,7157,MDM2_HUMAN,4193,0.9,\"experiments:a;b\"\nP53_HUMAN,7157,RASK_HUMAN,3845,0.5,\"experiments:a;"
      "c\"\n",
      "7157\t4193\t0.9\n7157\t3845\t0.5\n", "ENSG00000141510.18\tQ00987-2\t0.9\nHGNC:11998\tP01116\t0.5\n",
      "source\tinteraction\ttarget\nTP53\tpp\tMDM2\t0.9\nTP53\tpp\tKRAS\t0.5\nTP53\tuses\tCHEBI:15422\n");
  CAPTURE(text);
  InputFixture inputs;
  inputs.cohort.aliases = inputs.write_file(hgnc_table);
  inputs.networks = {{"n", inputs.write_file(text)}};
  CHECK(format_network_edges(inputs.load_inputs()) == "KRAS-TP53 0.5; MDM2-TP53 0.9; ");
}

TEST_CASE("networks whose meaning would be guessed are rejected") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"a\tb\tp_value\nTP53\tMDM2\t0.9\nATM\tATR\t0.01\n", "in the column p_value, smaller is stronger"},
      {"1 2 0.9\n2 3 0.9\n", "numbered consecutively"},
      {short_maf_header + "TP53\tSilent\tS1\n", "The supported formats are an edge list"},
      {R"(<graphml><graph><edge source="A" target="B">)", "the XML is malformed"},
      {"P53_HUMAN\t7 157\tMDM2_HUMAN\t4 193\t0.9\n", "without thousands separators"},
      {"SUID,name,selected\n81,EGFR,false\n82,GRB2,false\n", "the Cytoscape table has no edge names"},
      {R"([{"nodes":[]},{"cySubNetworks":[{"@id":1},{"@id":2}]}])", "a collection of several networks"},
      {"P53_HUMAN 7157 MDM2_HUMAN 4193 0.9\nP53_HUMAN 7157 RASK_HUMAN 3845 0.9\nA_HUMAN B_HUMAN 1 C_HUMAN 2 0.9\n",
       "must be Entrez ids"},
      {R"([{"nodes":[{"n":"TP53"}]}])", "the CX is malformed"},
  }));
  InputFixture inputs;
  inputs.cohort.aliases = inputs.write_file(hgnc_table);
  inputs.networks = {{"n", inputs.write_file(text), "", {0.5}}};
  CHECK_THAT(inputs.get_error_message(), contains_text(message));
}

TEST_CASE("p-values and costs are never taken as scores") {
  InputFixture inputs;
  inputs.cohort.scores = {inputs.write_file("gene_name\tqglobal_cv\nKRAS\t1\nTP53\t<1e-2\n")};
  CHECK(inputs.load_inputs().gene_scores == std::vector<double>{0, 2});
  inputs.cohort.scores = {inputs.write_file("TP53\t1e-12\nKRAS\t0.7\n")};
  CHECK_THAT(inputs.get_error_message(), contains_text("may be p-values"));
  inputs.cohort.scores = {inputs.write_file("gene\trank\nTP53\t1\nKRAS\t2\n")};
  CHECK_THAT(inputs.get_error_message(), contains_text("smaller is stronger"));
}

TEST_CASE("a module's gene that no other input names is reported and left out") {
  InputFixture inputs;
  inputs.add_mutations("S1 KMT2D TP53\n");
  inputs.modules = inputs.write_file("MLL2 TP53\n");
  const Study study = inputs.load_inputs();
  CHECK(study.genes.join_names(study.modules.at(0).genes) == "TP53");
  CHECK_THAT(format_audit(study.audit),
             contains_text("!          1 gene is in no other input") && contains_text("(MLL2)"));
}

TEST_CASE("a panel study keeps the fusions of a gene that every panel calls, and its patients' cancer types") {
  InputFixture inputs;
  inputs.cohort.mutations = {inputs.scratch.get_directory()};
  inputs.scratch.write_file("data_mutations.txt",
                            short_maf_header + "ERG\tSplice_Site\tS3\n#sequenced_samples: S1 S2\n");
  inputs.scratch.write_file(
      "data_sv.txt",
      "Sample_Id\tSite1_Hugo_Symbol\tSite2_Hugo_Symbol\nS1\tTMPRSS2\tERG\nS2\tTMPRSS2\tERG\nS3\tTMPRSS2\tETV1\n");
  inputs.scratch.write_file("data_clinical_sample.txt",
                            "PATIENT_ID\tSAMPLE_ID\tGENE_PANEL\nP1\tS1\told\nP2\tS2\tnew\nP3\tS3\tnew\n");
  inputs.scratch.write_file("data_clinical_patient.txt", "PATIENT_ID\tCANCER_TYPE\nP1\tPRAD\nP2\tPRAD\nP3\tBLCA\n");
  inputs.scratch.write_file("data_gene_panel_old.txt", "stable_id: old\ngene_list: TMPRSS2\n");
  inputs.scratch.write_file("data_gene_panel_new.txt", "stable_id: new\ngene_list: TMPRSS2\tERG\n");
  const Study study = inputs.load_inputs();
  CHECK(format_calls(study) == "S1: ERG TMPRSS2; S2: ERG TMPRSS2; S3: TMPRSS2");
  CHECK(study.cohort.cancer_type == std::vector{1, 1, 0});
}

TEST_CASE("the GDC's clinical table gives survival") {
  InputFixture inputs;
  inputs.add_mutations("S1 TP53\nS2 KRAS\n");
  inputs.cohort.survival.path = inputs.write_file(
      "cases.case_id\tcases.submitter_id\tdemographic.days_to_death\tdemographic.vital_status\tdiagnoses.days_to_last_"
      "follow_up\n"
      "u1\tS1\t95\tDead\t30\nu2\tS2\t'--\tAlive\t1280.0\n");
  const Study study = inputs.load_inputs();
  REQUIRE(study.survival.size() == 2);
  CHECK((study.survival[0].time == 95 && study.survival[0].has_event && study.survival[1].time == 1280 &&
         !study.survival[1].has_event));
}
