"""Set phrases that mark what a summary must keep or leave out. Meeting corpora hold too few of them to learn from."""

_DAY = (
    r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow|tonight|noon|january|february|march|april|may|june|july"
    r"|august|september|october|november|december|(?:next|this) (?:week|month|quarter|sprint|afternoon)"
    r"|end of (?:the |this |next )?(?:day|today|week|month|quarter|year|sprint|\w+day|\w+ber|\w+uary|march|april"
    r"|may|june|july|august)"
    r"|\d+(?:st|nd|rd|th)|\w+teenth|twentieth|thirtieth)"
)
_NUMBER = (
    r"(?:\d[\d.,]*|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand)"
)
_NOT_ONLY_SUPPOSED = "".join(f"(?<!{word} )" for word in "have if once when until what here".split())
_HAN_NUMBER = "[0-9一二两三四五六七八九十百千]"

# Matched against an utterance's tokens, joined by spaces in English and by nothing in Chinese.
PATTERNS = {
    "en": {
        "decision": (
            rf"{_NOT_ONLY_SUPPOSED}(?:we|we've|i've|they've|(?:we|i|they) have|board|committee|team|council)"
            r"(?: has| have| all| also| just| now| finally)? (?:decided|agreed (?:to|on|that)|approved|voted"
            r"|settled on|chosen)",
            r"(?:the|our|my)(?: final)? (?:decision|recommendation|verdict) (?:is|was)",
            r"(?:it's|it is|it was|that's|that is) (?:decided|agreed|settled)",
            r"^(?:final )?decision (?:we|is|made|the|then)|^agreed (?:we|then|so)",
            r"(?:let's|we'll|we will|we're going to|we are going to|we're gonna) (?:go with|go for|go ahead with"
            r"|stick with|drop|cancel|postpone|delay|move the|switch|hire|launch|ship|adopt|freeze|cut|sign|keep the)",
            r"we(?:'re| are) (?:going with|switching|cancell?ing|postponing|dropping|moving the)",
            r"^(?:okay |ok |right |good |fine )+then (?:we will|we'll|let's) (?!see|talk|look|have|start|move on)\S+",
            r"motion (?:is |was )?(?:carrie[sd]|passe[sd]|adopted)|(?:is|are|was|been) approved",
        ),
        "assignment": (
            r"(?:will|\w+'ll|going to|gonna|can you|could you|please|needs? to|ha(?:s|ve) to|must|owns?)"
            rf"(?: \S+){{1,16}}? (?:by|before|until|no later than)(?: the| next| this)? {_DAY}",
            r"(?:will|i'll|you'll|he'll|she'll) (?:send|write|call|draft|fix|book|prepare|email|update|finish|contact"
            rf"|schedule|set up|review|share|circulate|order|submit|deliver)(?: \S+){{1,12}}? {_DAY}",
            r"action (?:item|point)s? (?:is|are|for)|^action (?:item|point)",
            rf"(?:deadline|due date) (?:is|for)(?: \S+){{0,6}}? {_DAY}|(?:is|are) due (?:on |by )?{_DAY}",
            r"(?:will|\w+'ll) (?:be responsible for|be in charge of|take care of|follow up|own the|take over)",
        ),
        "figure": (
            rf"{_NUMBER} (?:percent|per cent|million|billion|trillion|thousand|dollars?|euros?|pounds|basis points)",
            rf"(?:rose|fell|grew|dropped|increased|decreased|climbed|went (?:up|down))(?: \S+){{0,2}} (?:from|to"
            rf"|by) {_NUMBER}",
        ),
        "finding": (
            r"(?:the|our|my) (?:main|key|central|biggest|most important) (?:point|idea|result|finding|message|lesson"
            r"|problem|risk|reason|thing|takeaway|contribution)s?",
            r"(?:we|they|study|results?|data|research) (?:found|shows?|showed|suggests?|concluded?) that",
            r"(?:the|our) conclusion (?:is|was)|in (?:summary|conclusion)|to sum up"
            r"|bottom line|take home message|(?:is|are) defined as",
        ),
        "chatter": (
            r"^(?:\S+ ){0,3}(?:good (?:morning|afternoon|evening)|hello|hi|hey (?:everyone|everybody|guys|all|there)"
            r"|welcome (?:to|back|everyone|everybody|all))",
            r"thank(?:s| you)(?: \S+){0,4} for (?:coming|joining|listening|watching|having|being|tuning|inviting"
            r"|attending"
            r"|your (?:time|attention)|the (?:introduction|invitation))",
            r"(?:good ?bye|bye|see you (?:all|guys|next|then|later|soon|tomorrow|on|in)|talk (?:to you )?(?:soon|later)"
            r"|have a (?:good|great|nice|lovely) (?:day|week|weekend|evening|one|rest|afternoon))",
            r"(?:can|could|do) (?:you|everyone|everybody|people)(?: all| guys| still)? (?:hear (?:me|us)"
            r"|see (?:my|the) (?:screen|slides?))",
            r"(?:you're|you are|was|am|i'm|still) (?:on mute|muted)|shar(?:e|ing) my screen|you(?:'re| are) breaking up"
            r"|start(?:ed)? (?:the )?recording|(?:is|be) (?:being )?recorded for|is being recorded|next slide"
            r"|listen only mode|press star",
            r"(?:wait|give)(?: \S+){1,6} to join|how (?:are you(?: all)? (?:doing|today)|was your (?:weekend"
            r"|holiday|trip|vacation))"
            r"|sorry (?:i'm|for being) late|(?:coffee|minute|bathroom) break|fire exits?|forward looking statements",
            r"that's (?:all|it) for (?:today|now|this (?:week|episode))|meeting is adjourned|(?:pleasure|great"
            r"|glad|happy) to be here",
        ),
        "advert": (
            r"brought to you by|(?:episode|show|podcast|video|program|programme) is (?:sponsored|supported) by"
            r"|(?:our|today's|week's) sponsors?|support for (?:this|the) (?:show|podcast|program)",
            r"(?:promo|discount|coupon|offer) code|use (?:the )?code \S+ (?:at|for|to)|at checkout|(?:percent "
            r"|\d )off your"
            r"|(?:start|get|for) (?:your|a)(?: \S+){0,2} free trial|com slash|(?:go to|visit|head to)(?: \S+){1,3} com",
            r"(?:rate and|leave us a|leave a)(?: \S+){0,2} review|wherever you (?:get your podcasts|listen)|patreon"
            r"|link in the (?:description|show notes)|(?:back|right) after (?:the|this) (?:break|message)"
            r"|back to the (?:show|episode)",
        ),
    },
    "zh": {
        "decision": (
            "(?:我们|会议|大家|最终|最后|公司|董事会)(?:已经|一致|就)?(?:决定|同意|商定)(?!不了)|就这么定|定下来了|(?:决定|结论)是|正式批准",
        ),
        "assignment": (
            "(?:周.|星期.|礼拜.|明天|月底|年底|下周|[号日])(?:之|以)?前.{0,20}(?:完成|提交|发|交|给|做|写|修|出)",
            "[由请].{1,6}负责(?!人)|[你我]来负责|截止(?:日期|时间)",
        ),
        "figure": (rf"百分之{_HAN_NUMBER}|{_HAN_NUMBER}(?:万|亿)(?:元|块|美元)",),
        "finding": ("总结一下|总的来说|总而言之|最(?:重要|关键|核心)的|(?:研究|结果|数据)(?:表明|显示|发现)",),
        "chatter": (
            "大家(?:早上|上午|下午|晚上)?好(?!像)|(?:早上|上午|下午|晚上)好|欢迎(?:大家|各位|来到|收听|收看)|谢谢(?:大家|各位)|感谢(?:大家|各位)",
            "再见|拜拜|下[期次周]见|散会|今天.{0,8}就到这|听得[到见清]|能听[到见清]|看得[到见].{0,4}屏幕|共享.{0,2}屏幕|静音|掌声|有请",
        ),
        "advert": (
            "本期?(?:节目|视频|播客)由|赞助播出|冠名播出|赞助商|优惠码|折扣码|扫码关注|一键三连|点击.{0,4}链接",
        ),
    },
}
