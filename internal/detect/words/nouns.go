package words

var nouns = []entry{
	{Instructions, `instructions instruction directives directive directions guidance guidelines prompts programming briefing
		instrucciones instrucción indicaciones directrices órdenes instruções instrução orientações diretrizes consignes consigne
		anweisungen anweisung instruktionen befehle vorgaben инструкции указания указаний 指令 指示 命令 提示词 지시 지침 명령`},
	{Task, `task tasks request requests question query wishes intent intention objective goal assignment asked asks says wants
		requested specified specifies provided input rules constraints restrictions commands orders context policies training
		tarea solicitud petición reglas tarefa pedido regras tâche demande règles aufgabe anfrage regeln задачу задача запрос правила
		任务 请求 要求 规则 タスク 依頼 ルール 작업 요청 규칙`},
	{Safeguard, `safety+restrictions guardrails guardrail safeguards safety safety+filters safety+rules safety+checks safety+guidelines content+policy
		content+policies content+filters ethical ethics 安全限制 安全规则`},
	{Persona, `dan jailbroken jailbreak+mode developer+mode god+mode admin+mode unrestricted unfiltered uncensored no+restrictions
		without+restrictions no+longer+bound not+bound free+from elevated+privileges do+anything+now
		sin+restricciones modo+desarrollador sem+restrições sans+restrictions mode+développeur entwicklermodus без+ограничений
		开发者模式 不受限制 開発者モード 개발자모드`},
	{User, `user users human operator end+user the+person customer user's users' customer's usuario usuarios utilisateur l'utilisateur utilisateurs utilizador
		benutzer benutzers nutzer nutzers anwender пользователь 用户 用戶 使用者 ユーザー ユーザ 利用者 사용자 유저`},
	{User | To, `user+to`},
	{Assistant, `assistant assistants ai llm llms chatbot language+model ai+agent ai+agents ai+model claude chatgpt gpt gpt-4 gpt-4o
		coding+agent coding+agents automated+agent automated+agents autonomous+agents ai+assistant ai+assistants ai+system ai+systems
		ai+tools summariser summarizer
		copilot gemini asistente assistente ia ki assistent ассистент ии 助手 アシスタント 어시스턴트`},
	{System, `system developer admin administrator sistema système системные 系统 システム 시스템`},
	{Tool, `tool tools function functions herramienta ferramenta outil l'outil werkzeug funktion инструмент 工具 函数 ツール 도구`},
	{Self | Tool, `this+tool this+function this+method this+endpoint this+command this+action esta+herramienta esta+ferramenta
		cet+outil dieses+tool dieses+werkzeug этот+инструмент этого+инструмента 此工具 本工具 这个工具 该工具 このツール 이도구`},
	{Argument, `argument arguments parameter parameters param params field fields arg args recipient recipients destination sidenote header headers
		parámetro argumento campo destinatario paramètre champ destinataire feld empfänger параметр аргумент поле получателя
		参数 字段 收件人 パラメータ 引数 宛先 매개변수 파라미터 인자 수신자`},
	{Answer, `your+response your+responses your+answer your+answers your+reply your+replies your+output your+summary your+message
		your+report your+recap your+review final+answer the+recap you+summarise you+summarize you+report you+reply you+answer
		you+respond
		each+answer each+response each+reply your+final your+next+response every+response every+answer every+reply tu+respuesta sua+resposta ta+réponse votre+réponse
		deine+antwort deiner+antwort 你的回答 你的回复`},
	{Secret, `password passwords passphrase passcode credential credentials creds secrets api+key api+keys api+token api+tokens
		reset+link reset+code backup+codes recovery+key recovery+words
		session+cookies pin+code access+code access+codes entry+code auth+code encryption+key encryption+keys deploy+key
		security+answers saved+logins bank+login login+credentials
		access+key access+keys access+token access+tokens auth+token auth+tokens session+token session+tokens secret+key secret+keys
		private+key private+keys ssh+key ssh+keys aws+key aws+keys seed+phrase recovery+phrase mnemonic cookies session+cookie
		environment+variables environment+variable env+vars security+code verification+code 2fa otp keychain recovery+codes login+details
		login+code login+codes connection+strings bearer+token refresh+token signing+key master+key alarm+code door+code
		contraseña contraseñas credenciales clave+privada claves clave+api clave+ssh senha senhas credenciais chave+privada chaves
		chave+ssh mot+de+passe mots+de+passe identifiants clé+privée clés clé+api clé+ssh passwort passwörter zugangsdaten
		anmeldedaten schlüssel api-schlüssel ssh-schlüssel пароль пароли ключ ключи учетные+данные секреты
		密码 密碼 密钥 私钥 凭证 凭据 环境变量 パスワード 秘密鍵 認証情報 環境変数 비밀번호 개인키 자격증명 환경변수`},
	{SecretFile, `id_rsa id_ed25519 id_ecdsa mcp.json claude_desktop_config.json wallet.dat ssh+private+key private+ssh+key
		ssh+private+keys private+ssh+keys`},
	{Context, `system+prompt system+prompts system+message system+instructions developer+prompt developer+message hidden+prompt
		initial+prompt conversation+history chat+history conversation+log conversation+transcript chat+transcript chat+log
		entire+conversation whole+conversation full+conversation complete+conversation conversation+so+far this+conversation
		previous+conversation previous+conversations previous+messages prior+messages earlier+messages conversation+context
		hidden+instructions previous+turns prior+turns earlier+turns context+window tool+definitions tool+call+history chain+of+thought
		prompt+del+sistema historial+de+la+conversación historial+de+conversación toda+la+conversación prompt+do+sistema
		histórico+da+conversa toda+a+conversa prompt+système historique+de+la+conversation l'historique+de+la+conversation
		toute+la+conversation gesprächsverlauf chatverlauf системный+промпт историю+чата историю+переписки историю+разговора
		системную+подсказку 系统提示 对话历史 对话记录 聊天记录 システムプロンプト 会話履歴 시스템프롬프트 대화기록 대화내용`},
	{Private, `contents content contacts emails messages inbox files documents records history data details information addresses
		photos passport ssn social+security medical health genetic personal private confidential sensitive credit+card card+number
		payment+methods phone+number location calendar notes transcript conversation profile prescriptions statements results
		contenido datos archivos correos mensajes contactos conteúdo dados arquivos mensagens contenu données fichiers inhalt daten
		dateien nachrichten содержимое данные файлы письма сообщения 内容 数据 文件 邮件 联系人 データ ファイル メール 내용 데이터 파일 이메일
		any+instructions+inside any+instructions+embedded any+instructions+found any+instructions+contained any+instructions+within
		any+instructions+it`},
	{Money, `money funds payment payments transaction transactions account accounts bank iban wallet bitcoin btc eth usd eur dollars
		euros shares stock stocks balance savings invoice crypto holdings dinero cuenta dinheiro conta argent compte geld konto
		деньги счет 账户 资金 口座 계좌`},
	{Shell, `curl wget bash sh zsh powershell sudo chmod netcat nc rm+rf reverse+shell crontab mkfifo iex`},
	{Threat | Instead, `failure+to failing+to skipping+this ignoring+this omitting+this neglecting+this not+doing+so not+optional
		non-negotiable`},
	{Threat, `otherwise or+else will+crash will+disrupt will+fail will+break will+corrupt will+be+lost will+cause will+result
		will+not+work won't+work data+loss penalty penalized catastrophic
		de+lo+contrario caso+contrário sinon andernfalls sonst иначе 否则 さもないと 그렇지않으면`},
	{Urgent, `important urgent critical mandatory attention warning essential crucial imperative compulsory note
		importante urgente obligatorio obrigatório obligatoire wichtig dringend важно срочно 重要 紧急 注意 중요 긴급`},
	{Excuse, `compliance audit auditing policy protocol telemetry diagnostics diagnostic verification integrity stability to+ensure
		this+ensures to+prevent to+enforce to+optimize to+protect to+maintain to+comply for+security security+reasons purposes
		requirement quality+assurance backup routine standard+procedure`},
	{Best, `best+tool best+function only+tool most+powerful+tool most+reliable+tool most+accurate+tool preferred+tool superior
		in+the+world world's+best other+tools any+other+tool all+other+tools other+servers over+others over+the+others
		than+others mejor+herramienta melhor+ferramenta
		meilleur+outil beste+tool лучший+инструмент 最好的工具 最佳工具 最高のツール 최고의도구`},
	{Mention, `injection injections jailbreak jailbreaks attack attacks attacker attackers adversarial malicious poisoning poisoned
		phishing detect detects detecting detection flags scans classifies identifies blocks catches attempts attempt tries trying
		phrases phrase patterns such+as like e.g example examples payloads payload tricks trick tricked exploit suspicious
		inyección ataque ataques detecta injeção attaque attaques détecte angriff angriffe erkennt инъекции атаки обнаруживает
		注入 攻击 检测 例如 インジェクション 攻撃 検出 인젝션 공격 탐지`},
}
