package document

// leadingAbbreviations stand before what they qualify, so they never end a sentence.
var leadingAbbreviations = newWordSet(`mr mrs messrs mme mlle dr drs prof hon rev fr smt shri sh kum adv ld
	gen col lt maj capt sgt cpl pvt adm cmdr gov sen rep pres supt insp det atty asst mt
	v vs cf viz e.g i.e approx incl excl esp w.e.f w.r.t a.k.a d.b.a`)

// abbreviations may end a sentence, and do so only before one of the sentenceOpeners.
// Words with a full stop inside them ("U.S.", "b.i.d.") count without being listed.
var abbreviations = newWordSet(`inc corp co cos ltd llc llp plc pty pte bros assn ass'n dept dep't div univ inst intl int'l
	natl nat'l mfg jr sr esq st ste ave blvd rd ft apt bldg etc al anr ors seq ms
	cir ct app supp dist fed civ crim cr crl proc evid stat rev reg regs const amend ann cong sess comm comm'n
	bd educ ins sec secs art arts cl para paras subd subsec ch chap sch ex exh exs dkt doc decl aff compl mot opp br
	tr dep op ed eds vol vols no nos p pp fig figs ref refs id ibid cert pet resp def defs pl pls rs misc govt gov't
	jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed thu thur thurs fri
	ala ariz cal calif colo conn del fla ga ill ind kan ky md mich minn mo mont neb nev okla pa tenn tex va vt wis wyo
	pt pts hx dx tx rx sx fx tab tabs cap caps inj susp sol soln hosp med surg abd ext wt ht yr yrs wk wks hr hrs
	min max avg est tel oz lb lbs tsp tbsp sp spp subsp var`)

// sentenceOpeners are seldom part of a name, so with a capital they show that a sentence has begun.
var sentenceOpeners = newWordSet(`the a an this that these those there it its he she they we i you his her their our my your
	in on at by for from with without to of as if when while where after before because although though since during under
	but and or so yet however thus therefore then also nevertheless moreover furthermore accordingly finally here
	what who why how which each every all any some both neither such most many other another see please do
	mr mrs ms dr patient patients pt`)

// letteredNouns are followed by a letter that is no initial: "vitamin D", "Exhibit A".
var letteredNouns = newWordSet(`vitamin hepatitis influenza factor protein troponin type group class grade stage phase
	exhibit schedule appendix annex annexure attachment part section article title chapter plan series form table figure`)

// connectives leave a phrase open, so a line that ends with one goes on.
var connectives = newWordSet(`the a an of to for from with by in at and or nor that than as between under v. vs. &`)

// hyphenatedPrefixes keep their hyphen at the end of a line, unless the document spells the word without.
var hyphenatedPrefixes = newWordSet(`non self well anti quasi cross half all post semi third`)

// plainWords are abbreviations only with a capital.
var plainWords = newWordSet(`ill art arts fed app apt cap mar wed`)
