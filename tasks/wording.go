package tasks

// Wordings is how many ways there are to put the questions. The first is the default; the others measure robustness.
const Wordings = 3

// language holds every word that the model is shown. Questions are short, since each sentence pays for them.
type language struct {
	// openings and stageOne vary with the wording.
	openings [Wordings]string
	stageOne [Wordings]map[kind]string

	// neutral is a sentence that names nothing. The words between underscores are checked.
	neutral                                   string
	text, noted, newLabels, exclude, roles    string
	headings                                  map[kind]string
	entityLines, relationLines, tripleLines   string
	eventLines, claimLines, attributeLine     string
	qualifierLines, openPredicates, usesNames string
	oneTurn                                   string
	claim, entities, triples, arguments       string
	pairs, inPhrase                           string
}

var languages = map[string]*language{"en": &english, "zh": &chinese}

var english = language{
	openings: [Wordings]string{
		"Extract information from each text that I send. Copy every value exactly as the text writes it.",
		"You are a careful annotator. Read each text and mark what it mentions, using only its own words.",
		"What does each of the following texts say? Quote it word for word, and add nothing.",
	},
	stageOne: [Wordings]map[kind]string{
		{entity: "Types", relation: "Relations", event: "Events"},
		{entity: "Entity types present", relation: "Relations present", event: "Events present"},
		{entity: "Which types occur", relation: "Which relations hold", event: "Which events happen"},
	},
	neutral: "_Perhaps_ the _matter_ will be _raised_ again, in _some other way_.",
	text:    "Text:", noted: "Noted.", newLabels: "From now on, use these labels instead.", exclude: "Not:", roles: "Roles:",
	headings: map[kind]string{entity: "Entity types:", relation: "Relations:", event: "Events:"},
	entityLines: `"%s:" lists the entity types that occur in the text. A line that starts with a type lists every entity of that type. ` +
		`A line that starts with a quoted phrase gives its type, or %s if it is not a whole entity of these types.`,
	relationLines: `"%s:" lists the relations that the text mentions. A line that starts with a relation lists every [X, Y] pair that has it.`,
	tripleLines:   `"Triples:" lists every fact as [subject, predicate, object]: one short fact each, about one entity, with an entity, date or number as its object.`,
	eventLines: `"%s:" lists the events that the text mentions. A line that starts with an event lists the word that signals each one. ` +
		`"Arguments" lists one event's [role, value] pairs. A line that starts with a quoted phrase gives its role, or %s.`,
	claimLines: `"Claim" says how the text stands to a claim, as here:
The court fined Ode. Claim "court fined Ode": "stated"
The buyer shall not sell the shares. Claim "buyer sells shares": "negated"
Lund contends that Varo forged the deed. Claim "Varo forged deed": "alleged"
If the fever returns, she will take aspirin. Claim "she takes aspirin": "conditional"
Ode met Lund in Oslo. Claim "Ode owns Oslo": "unrelated"`,
	attributeLine:  `"%s of" a phrase is one of:`,
	qualifierLines: `A line such as "date of" a claim lists that detail, or nothing if the text does not give it.`,
	openPredicates: "A predicate is a short verb in snake_case, such as works_for or located_in.",
	usesNames:      `Answer about the last text only. In place of a word such as "she" or "it", write the name that it stands for, even from an earlier text.`,
	oneTurn:        "Answer with JSON alone, in this form:",
	claim:          "Claim", entities: "Entities", triples: "Triples", arguments: "Arguments of", pairs: "pairs", inPhrase: "in",
}

var chinese = language{
	openings: [Wordings]string{
		"从我发送的每段文本中抽取信息。每个值都必须照抄原文。",
		"你是一名细心的标注员。阅读每段文本，只用原文的字词标出其中提到的内容。",
		"下面每段文本说了什么？请逐字引用，不要添加任何内容。",
	},
	stageOne: [Wordings]map[kind]string{
		{entity: "类型", relation: "关系", event: "事件"},
		{entity: "出现的实体类型", relation: "出现的关系", event: "出现的事件"},
		{entity: "有哪些类型", relation: "有哪些关系", event: "发生了哪些事件"},
	},
	neutral: "_也许_这件_事情_以后还会用_别的方式_再次_提起_。",
	text:    "文本:", noted: "收到。", newLabels: "从现在起，改用以下标签。", exclude: "不包括:", roles: "角色:",
	headings:      map[kind]string{entity: "实体类型:", relation: "关系:", event: "事件:"},
	entityLines:   `"%s:"列出文本中出现的实体类型。以类型开头的行列出该类型的所有实体。以带引号的短语开头的行给出它的类型；若它不是这些类型的完整实体，则写%s。`,
	relationLines: `"%s:"列出文本提到的关系。以关系开头的行列出具有该关系的所有[X, Y]。`,
	tripleLines:   `"三元组:"以[主语, 谓语, 宾语]列出所有事实：每条只写一个简短事实，主语是实体，宾语是实体、日期或数字。`,
	eventLines:    `"%s:"列出文本提到的事件。以事件开头的行列出每个事件的触发词。"论元"列出一个事件的[角色, 值]。以带引号的短语开头的行给出它的角色，或写%s。`,
	claimLines: `"论断"说明文本对一个论断的态度，例如：
法院处罚了周岚。论断 "法院 处罚 周岚": "stated"
买方不得出售股份。论断 "买方 出售 股份": "negated"
原告诉称高原伪造了合同。论断 "高原 伪造 合同": "alleged"
若再次发热，她将服用布洛芬。论断 "她 服用 布洛芬": "conditional"
周岚在苏州见到了高原。论断 "周岚 拥有 苏州": "unrelated"`,
	attributeLine:  `短语的"%s of"是以下之一:`,
	qualifierLines: `形如某论断的"date of"的行列出该细节；文本没有给出则留空。`,
	openPredicates: "谓语是 snake_case 形式的简短英文动词，例如 works_for 或 located_in。",
	usesNames:      `只回答最后一段文本。遇到"她"、"该公司"之类的词，写出它所指的名称，即使名称在之前的文本中。`,
	oneTurn:        "只用JSON回答，格式如下:",
	claim:          "论断", entities: "实体", triples: "三元组", arguments: "论元", pairs: "实体对", inPhrase: "见",
}
