// Each use of `randomFor` has a stream of its own, so that no two are correlated.
export const ERROR_ACROSS = 0;
export const SAMPLE_SHIFT = 1;
export const EVEN_ALONG = 2;
export const EVEN_ACROSS = 3;
export const EVEN_SAMPLE = 4;
export const GUIDED_ALONG = 5;
export const GUIDED_ACROSS = 6;
export const GUIDED_SAMPLE = 7;
export const AIMED_ALONG = 8;
export const AIMED_ACROSS = 9;
export const CENTER_SHIFT = 10;
export const INSIDE_SHIFT = 11;
