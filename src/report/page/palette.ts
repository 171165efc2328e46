// The Okabe-Ito palette, which is distinguishable with colour vision deficiency.

export const colors = {
  blue: "#0072b2",
  orange: "#e69f00",
  green: "#009e73",
  vermilion: "#d55e00",
  purple: "#cc79a7",
  skyBlue: "#56b4e9",
  text: "#1c2630",
  gray: "#8b959e",
  lightGray: "#e9ecef",
};

const { blue, orange, green, vermilion, purple, skyBlue, text, gray } = colors;
export const categoryColors = [blue, orange, green, vermilion, purple, skyBlue, text, gray];
