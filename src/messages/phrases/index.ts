import { de } from './de';
import { en } from './en';
import { es } from './es';
import { fr } from './fr';
import { it } from './it';
import { nl } from './nl';
import type { Phrases } from './phrases';
import { pl } from './pl';
import { pt } from './pt';

/** A text is read in all of them, since people answer in their own language, whatever the campaign's. */
export const PHRASES: Phrases[] = [en, de, es, fr, it, nl, pl, pt];
