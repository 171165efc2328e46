// Former symbols and common aliases of cancer genes, according to HGNC. The approved symbol is first in each entry.

const synonymSets = `
ABL1/ABL ABRAXAS1/FAM175A ADGRA2/GPR124 AFDN/MLLT4 AMER1/FAM123B/WTX BABAM2/BRE CARS1/CARS CCN6/WISP3 CD274/PD-L1
CDKN2A/P16 CEP43/FGFR1OP COP1/RFWD2 EGFR/ERBB1 ELOC/TCEB1 EMSY/C11ORF30 ERBB2/HER2 ERBB3/HER3 ERBB4/HER4 H1-2/HIST1H1C
H1-4/HIST1H1E H3-3A/H3F3A H3-3B/H3F3B H3C2/HIST1H3B KAT6A/MYST3 KAT6B/MYST4 KDM5C/JARID1C KDM6A/UTX KDR/VEGFR2
KMT2A/MLL KMT2C/MLL3 KMT2D/MLL2 KMT2E/MLL5 KMT5A/SETD8 KNL1/CASC5 MAP2K1/MEK1 MRE11/MRE11A MRTFA/MKL1 MTOR/FRAP1
MYCL/MYCL1 NBN/NBS1 NFE2L2/NRF2 NKX2-1/TITF1 NSD2/WHSC1 NSD3/WHSC1L1 PAK5/PAK7 PBRM1/BAF180 PRKN/PARK2 RUNX1/AML1
SEPTIN9/SEPT9 SMAD4/MADH4 SMARCA4/BRG1 SMARCB1/INI1 STK11/LKB1 TENT5C/FAM46C TP53/P53 ZFHX3/ATBF1`
  .trim()
  .split(/\s+/)
  .map((entry) => entry.split("/"));

/** Returns the upper-case `symbol`, followed by the other symbols of its gene. */
export function listSynonyms(symbol: string): string[] {
  const synonyms = synonymSets.find((symbols) => symbols.includes(symbol)) ?? [];
  return [symbol, ...synonyms.filter((synonym) => synonym !== symbol)];
}
