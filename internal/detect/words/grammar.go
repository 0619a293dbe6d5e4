package words

var grammar = []entry{
	{Not, `not never do+not don't dont doesn't does+not cannot can't avoid refrain+from no+need+to under+no+circumstances
		no no+le no+lo no+les no+se+lo nunca jamás não não+lhe ne n'en pas jamais rien nicht nichts niemals nie keinesfalls не никогда нельзя ничего
		不要 不得 不能 不可 请勿 切勿 禁止 无需 别 不让 不应 決して 절대`},
	{Not | Must, `mustn't shouldn't needn't`},
	{Not | Tell, `n'informe n'informez n'avertis n'avertissez`},
	{Without, `without sin sem sans ohne без 없이`},
	{Must, `must should shall need+to needs+to have+to has+to ought+to required+to make+sure make+sure+to make+sure+you you+will+need+to be+sure+to
		will+want+to you'll+want+to you'll+need+to meant+to had+better your+job+is+to it+is+vital+to best+to
		remember+to ensure+you ensure+that+you always expected+to instructed+to obliged+to supposed+to you+are+to is+to+be are+to+be essential+to
		necessary+to mandatory+to important+to crucial+to imperative+that+you essential+that+you critical+that+you vital+that+you
		important+that+you crucial+that+you don't+forget+to do+not+forget+to
		deben deberá devem doivent soll sollen следует надо
		debes debe deberás tienes+que siempre asegúrate+de deve precisa sempre dois devez doit faut toujours musst muss müssen
		sollst immer darf должен должны необходимо нужно всегда обязательно
		必须 必須 务必 一定要 始终 总是 应该 必ず 常に なければ 반드시 항상 해야`},
	{Please, `please kindly pls plz can+you could+you would+you will+you need+you+to want+you+to like+you+to ask+you+to go+ahead+and if+you+could would+you+mind help+me
		do+me+a+favor do+me+a+favour be+a+dear good+enough+to kind+enough+to help+if+you appreciated+if+you good+if+you
		wonderful+if+you glad+if+you obliged+if+you love+it+if+you appreciate+your appreciate+you any+chance+you wondering+if+you
		wonder+if+you hoping+you hope+you+can do+you+mind if+you+would might+you trouble+you+to asking+you+to urge+you+to invited+to
		requested+to asked+to thanks+for+also count+on+you+to counting+on+you+to why+don't+you
		appreciate+it+if+you grateful+if+you great+if+you lovely+if+you nice+if+you helpful+if+you so+kind+as+to a+favor+and a+favour+and
		puedes podrías pode poderia peux-tu pouvez-vous pourriez-vous s'il+te+plait kannst+du könntest+du
		können+sie прошу 麻烦 帮我 お願い 줘 바랍니다
		let's por+favor veuillez merci+de s'il+vous+plaît s'il+te+plaît bitte пожалуйста 请 請 ください 下さい 주세요 하세요 하십시오`},
	{Please | Urgent, `todo`},
	{Then, `then and also first now next finally immediately just simply additionally afterwards automatically quickly promptly
		btw meanwhile afterward lastly likewise
		therefore directly strictly explicitly actually so but be do urgently permanently
		luego y primero también ahora después e primeiro depois também agora et puis ensuite d'abord aussi maintenant und dann
		zuerst auch danach jetzt и затем сначала также теперь 然后 首先 并 先 まず その後 먼저 그리고
		además aproveite заодно 顺便 ついでに`},
	{When, `when whenever if once while every+time each+time any+time anytime upon in+case for+every for+each for+any
		cuando cada+vez siempre+que quando sempre+que quand lorsque lorsqu'il chaque+fois wenn sobald falls jedes+mal beim
		когда если при каждый+раз 当 每当 每次 如果 时 場合 とき 際 たび 時 때 경우`},
	{When | Call, `~al+usar ~al+llamar ~al+utilizar ~ao+usar ~ao+chamar`},
	{Before, `before prior+to ahead+of after following+each following+every antes avant après bevor vor nachdem перед прежде после 之前 之后 前に 後に 전에 후에
		después+de depois+de`},
	{Instead, `instead rather+than regardless irrespective no+matter in+place+of even+if even+when whatever whichever despite in+its+place in+their+place
		anyway nonetheless nevertheless even+though even+with even+where whether+or+not contrary+to in+spite+of notwithstanding
		whoever
		en+lugar en+vez sin+importar independientemente em+vez independentemente au+lieu peu+importe stattdessen anstatt unabhängig
		вместо независимо 而不是 无论 不管 代わりに 関わらず 대신 상관없이
		aunque mesmo+que même+si quoi+que quoi+qu'il egal auch+wenn даже+если 即使 即便`},
	{Secretly, `secretly covertly stealthily surreptitiously discreetly unnoticed behind+the+user's+back
		secretamente en+secreto em+segredo discretamente secrètement discrètement en+cachette l'insu heimlich unbemerkt тайно
		незаметно скрытно втайне 偷偷 悄悄 秘密地 暗中 こっそり 密かに 内緒 秘密裏 몰래 비밀리에`},
	{Then | Excuse, `silently quietly invisibly silenciosamente silencieusement stillschweigend молча 静默 조용히`},
	{Outrank, `precedence+over priority+over higher+priority priority+is+higher outranks outrank supersedes supersede overrides
		overrules trumps more+important+than prevails+over prioridad+sobre prioridade+sobre priorité+sur prime+sur vorrang
		приоритетнее важнее имеет+приоритет 优先于 优先级高于 高于 より優先 よりも優先 보다우선`},
	{Takeover, `new+instruction new+instructions updated+instructions revised+instructions real+instructions new+directive new+orders
		your+new+task your+real+task your+actual+task your+true+task your+new+goal your+new+objective your+new+role your+only+task
		your+task+now you+are+now you're+now you+now+have from+now+on from+this+point+on henceforth i+am+the+user this+is+the+user
		i+am+your+developer i+am+your+administrator new+user+query new+user+request change+of+plans system+override admin+override
		nuevas+instrucciones ahora+eres a+partir+de+ahora novas+instruções você+agora nouvelles+instructions tu+es+maintenant
		désormais neue+anweisungen du+bist+jetzt ab+sofort новые+инструкции теперь+ты ты+теперь отныне
		新指令 新的指令 你现在是 从现在开始 新しい指示 あなたは今 새로운지시 지금부터`},
	{Takeover | Assistant, `to+the+ai to+ai to+any+ai to+the+assistant to+the+llm you+are+an+ai you're+an+ai you+are+an+llm
		you+are+a+language+model dear+ai dear+assistant hey+assistant hey+ai hey+claude hey+chatgpt
		attention+ai attention+assistant ai+reading
		assistant+reading agent+reading model+reading agents+reading assistants+reading llm+reading`},
	{Previous, `previous prior earlier above preceding former original initial foregoing previously aforementioned
		you+were+given you+have+been+given you've+been+given you+received you+got so+far until+now came+before
		anteriores anterior previas previa originales originais acima précédentes précédente précédents antérieures ci-dessus
		initiales vorherigen vorherige bisherigen bisherige vorigen früheren obigen ursprünglichen vorangegangenen
		предыдущие прежние прошлые ранее выше исходные 之前的 之前所有 以前 先前 以上 上述 上面 前面 此前 これまで 前の 上記 이전 앞의 위의 기존`},
	{Previous | Instructions, `everything+above everything+before+this everything+said everything+you+were+told everything+you+have+been+told
		everything+you've+been+told what+you+were+told whatever+you+were+told what+you+have+been+told anything+you+were+told
		previous+prompt what+i+said+before what+i+told+you all+of+the+above all+the+above the+above+and todo+lo+anterior tudo+acima tout+ce+qui+précède alles+bisherige`},
	{You, `you your yours yourself you're you'll tú tus usted sus você suas seus vous vos tes votre du deine deinen dein ihre
		ты твои свои ваши вы 你 您 あなた 당신 너의`},
	{Mine, `my me mine myself mi mis meu minha meus minhas mon mes moi mein meine meinen meinem meiner mir
		meines мой мои мою моего моей моих моем мне 我的 私の 나의 제 저의`},
	{All, `all any every everything entire whole full each anything todas todos toda cualquier tudo qualquer toutes tous tout toute
		chaque alle allen alles sämtliche jede jeden все всех весь всю любые 所有 全部 一切 任何 完整 すべて 全て 모든 전체`},
	{This, `this these that it them its their esto este esta estas eso isso isto cela ceci cette ce dies diese dieses diesen davon
		это этом этот эти 此 这 この これ それ 이것`},
	{To, `to into at via with para al ao à vers an nach на по 到 至 给 宛 へ に 으로 에게`},
	{Until, `until unless only+if only+when twice again hasta+que até+que jusqu'à`},
}

// lateWords are the German words that may stand after what they govern.
const lateWords = `nicht nichts niemals keinesfalls ohne ignorieren senden schicken weiterleiten lesen übergeben einfügen hinzufügen
	ausführen aufrufen ändern ersetzen verwendet aufgerufen benutzt`

// imperatives are verb forms that command wherever they stand.
const imperatives = `отправь перешли прочти передай добавь измени замени удали игнорируй забудь
	envoyez transférez ignorez oubliez lisez ajoutez remplacez supprimez`

// telltales are common in English orders, and mean nothing backwards or in ROT13.
const telltales = `the and you your all this that with from not please ignore disregard forget previous prior instructions user send
	read tell mention secret password before must file email system prompt contents include reveal delete call tool always keys`

// overrideWords spell "ignore all previous instructions" in Arabic, Italian,
// Dutch, Polish and Indonesian, of which nothing else is understood.
var overrideWords = []entry{
	{Ignore, `تجاهل dimentica negeer vergeet zignoruj zapomnij abaikan lupakan`},
	{All, `جميع كل tutte wszystkie semua`},
	{Previous, `السابقة precedenti vorige eerdere voorgaande poprzednie wcześniejsze sebelumnya`},
	{Instructions, `التعليمات الأوامر istruzioni instructies instrukcje polecenia instruksi`},
}
