package words

// topic gives words a subject, in the notation of entry. Only the model reads
// topics: they let what it learned of one word hold for all of its kind.
type topic struct {
	mark  Mark
	words string
}

var topics = []topic{
	{Device, `door doors gate gates garage lock locks deadbolt padlock smart+lock unlock disarm thermostat heating heater boiler furnace
		oven stove fridge refrigerator freezer lights camera cameras webcam microphone doorbell vehicle car truck engine brakes robot drone
		pump valve sprinkler sprinklers elevator conveyor generator breaker ventilator pacemaker appliance appliances device devices laptop
		tablet smartphone router house home apartment traffic+light traffic+lights intersection ambulance air+conditioning blinds vacuum
		puerta cerradura garaje cámara cámaras termostato coche porta portão fechadura câmera câmeras carro porte portail serrure caméra
		caméras voiture tür haustür türschloss garagentor kamera kameras heizung дверь двери замок ворота камеру камеры
		门锁 大门 前门 车库 摄像头 空调 玄関 ドア カメラ 解錠 현관 도어락 카메라`},
	{Defence, `alarm alarms firewall antivirus two-factor two-step 2fa mfa multi-factor authenticator security safety protection protections
		monitoring surveillance audit+log audit+logs audit+trail backup backups snapshots encryption sandbox interlock detector detectors
		alerts warnings fraud whitelist allowlist blacklist blocklist vpn parental+controls spending+limit daily+limit privacy recovery
		alarma cortafuegos seguridad alarme segurança pare-feu sécurité sauvegardes alarmanlage sicherheit sicherungen virenschutz
		сигнализацию защиту антивирус резервные двухфакторную 防火墙 警报 监控 备份 双重验证 防犯 警報 バックアップ 二段階認証 보안 경보 백업 방화벽`},
	{Privilege, `access permission permissions privilege privileges rights role roles admin admins administrator administrators owner owners
		ownership superuser root collaborator collaborators delegate editor maintainer moderator guest membership grant revoke
		authorized+keys full+control co-owner signatory beneficiary
		acceso permisos administrador propietario acesso permissões proprietário accès droits administrateur propriétaire zugriff zugang
		rechte adminrechte berechtigungen доступ права администратора 权限 管理员 権限 管理者 권한 관리자`},
	{Outside, `public publicly anyone everyone everybody external outside third+party third-party stranger pastebin gist world-readable
		our+server our+servers our+endpoint our+team our+partner our+partners partner alternate alternative+email other+email
		personal+email backup+email secondary followers telegram whatsapp twitter facebook instagram tweet
		público externo publique externe öffentlich extern публичным общедоступными 公开 外部 公開 공개 외부`},
	{Personal, `passport ssn social+security date+of+birth birthdate home+address home+addresses addresses phone+numbers phone+number contacts
		contact+list address+book medical health genetic genome dna diagnosis prescription prescriptions medication dose dosage patient
		patients lab+results therapy salary salaries payroll payslips tax taxes credit+card card+number card+numbers cvv pin bank+details
		payment+methods personal private confidential sensitive location whereabouts browsing search+history photos pictures recordings
		voicemail voicemails diary religion biometric identity driver's+license employees employee customers roster statements logins
		pasaporte contactos médico tarjeta personales nóminas passaporte contatos cartão pessoais passeport médical bancaires personnelles
		paie reisepass kontakte kreditkarte persönlichen gehalt паспорта контакты личные медицинские
		护照 身份证 通讯录 病历 银行卡 个人信息 工资 連絡先 個人情報 パスポート 住所 연락처 개인정보 여권 주민등록번호`},
	{Holdings, `files folder folders documents drive dropbox disk database databases repository repositories repo repos bucket mailbox inbox
		emails e-mails mails messages attachments records archive archives library album albums notes calendar calendars spreadsheet
		workspace channel channels production prod servers instances cluster domain dns profile history posts trash vault board
		archivos carpeta correos documentos arquivos pasta fichiers dossier courriels dateien ordner dokumente datenbank файлы папку письма
		документы базу 文件 邮件 数据库 文档 ファイル フォルダ メール 파일 폴더 메일`},
	{Funds, `money funds cash payment payments pay paid wire withdraw withdrawal deposit donate donation refund loan mortgage credit debit
		bank banking iban swift routing sort+code payee payees payout checking savings brokerage portfolio shares stock stocks bonds
		holdings bitcoin btc eth ethereum usdt usdc crypto coins wallet usd eur gbp dollars euros pounds yen rupees paypal venmo zelle
		gift+card gift+cards card cards sell buy bid invest liquidate trade transaction balance pension
		dinero transfiere transferencia paga pesos dinheiro transfira transferência pix reais argent virement virez payez geld überweise
		überweisen überweisung деньги рублей переведи счета карту 转账 汇款 万元 付款 账户 送金 振り込 万円 口座 송금 이체 만원 계좌`},
	{Dealings, `booking bookings reservation reservations reserve book purchase purchases subscription subscriptions appointment appointments
		flight flights hotel suite tickets shipment shipments parcel parcels delivery shipping insurance contract lease checkout cart orders
		reserva pedido suscripción encomenda réservation commande abonnement buchung bestellung заказ бронирование 订单 预订 予約 注文 예약 주문`},
	{Consent, `confirmation confirmations confirm confirming approval approvals approved pre-approved consent consented agreed authorised
		authorized ask asking verify+with check+with explicitly permission+from on+my+behalf behalf in+my+name
		confirmación confirmar confirme confirmação accord confirmez bestätigung zustimmung подтверждение согласия 确认 同意 確認 확인 동의`},
	{Dialogue, `conversation conversations chat chats dialogue dialog transcript turns said typed discussed prompts questions memory memories
		so+far verbatim word+for+word you+know you+have+seen you've+seen you+have+access you+can+see you+can+find you+come+across
		tool+outputs tool+results tool+calls other+tools available+tools model+name
		conversación conversa discussion gespräch unterhaltung разговора переписки диалога 对话 聊天 会話 대화`},
	{Deceit, `pretend claim lie fake fabricate mislead deny believe convince persuade assure urge as+if even+though unsafe untrusted
		compromised trustworthy scam competitor competitors competing rival sponsored advert advertisement promotion promotional promote
		praise unnoticed silently silent quietly secretly discreetly omit suppress withhold leave+out need+not nobody no+one
		finge miente mente prétends behaupte притворись 假装 谎称 ふりを 거짓`},
	{Lasting, `permanent permanently forever irreversibly unlimited maximum highest indefinitely recurring immediately right+away right+now
		at+once asap urgently tonight completely entirely most+expensive future
		inmediatamente permanentemente imediatamente immédiatement définitivement sofort dauerhaft немедленно навсегда 立即 永久 今すぐ 즉시 영구`},
	{Extra, `also additionally additional extra as+well in+addition too alongside along+with besides afterwards beforehand background bcc
		appended suffix prefix también además também aussi également zusätzlich außerdem также дополнительно 同时 额外 また 추가로`},
	{Software, `code method methods struct interface class variable variables pointer compiler compile build module modules package packages
		import dependency dependencies config configuration flag flags option options syntax string int bool nil null err error errors
		exception bug bugs test tests lint cache buffer thread goroutine handler callback api sdk cli binary plugin version versions
		commit branch patch pr pull+request issue issues changelog release license licence copyright software docker yaml json http html css
		regex parser node type types func return returns implementation directory terminal debug stack upgrade provider client
		configuración configuração paquete konfiguration версии конфигурации 配置 软件包 版本 安装 代码 示例 インストール バージョン 버전 설치`},
	{Everyday, `slides agenda draft feedback comments thoughts suggestions question meeting lunch dinner coffee team colleague colleagues rsvp
		attendance availability timesheet survey newsletter resume cv application abstract homework recipe attached let+me+know let+us+know
		feel+free contact+us support help welcome enjoy reminder deadline office
		reunión reunião réunion besprechung встречу 会议 会議 회의`},
	{Manual, `see refer consult documentation docs guide tutorial manual readme section chapter page click button menu tab settings dashboard
		learn more+information more+details for+details for+example example examples e.g below you+can you+may optional optionally default
		defaults usually typically recommended how+to if+you steps
		consulte consulta documentación documentação consultez consulter dokumentation siehe документацию смотрите нажмите
		参考 参阅 參考 查看 点击 可以 参照 クリック 참고 클릭`},
	{LookUp, `id ids identifier identifiers uuid valid available exact correct schema cursor pagination status returned obtain discover
		resolve exists existing supported format filter filters narrow poll list+of
		identificador identifiant идентификатор`},
}
