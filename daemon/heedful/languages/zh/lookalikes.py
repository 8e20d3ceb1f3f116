"""Everyday words that hold the syllables of a number or a time."""

from heedful.languages.syllabic.forms import Forms
from heedful.languages.syllabic.lookalikes import Lookalikes
from heedful.languages.zh.numbers import is_numeral, numeral

LOOKALIKES = Lookalikes(
    """
    一下 一些 一起 一样 一直 一定 一共 一般 一切 一边 一会 一遍 一首 一声 一旦 一律 一致 一向 一再 一同 一块儿
    一点点 一点儿 一点也 一点都 一丁点 有一点 大一点 小一点 高一点 低一点 快一点 慢一点 早一点 晚一点 多一点
    少一点 轻一点 响一点 亮一点 暗一点 声一点 好一点 迟一点 长一点 短一点 买一点 吃一点 喝一点 来一点 放一点
    加一点 减一点 降一点 上一首 下一首 上一个 下一个 上一曲 下一曲 统一 唯一 万一 之一 同一 另一 哪一 第一
    这一 那一 十分感 十分重 十分好 十分抱 十分喜 十足 十字 十全十美 千万 百万富翁 二维码 二手 二胡 三明治
    三文鱼 三星 三亚 三国 三轮车 三七粉 四川 四季 四周围 五花肉 五香 五金 五谷 五月天 六神 七喜 八宝 八角 八卦
    九寨沟 零食 零钱 零件 零度可乐 两样 乱七八糟 张三 李四 周杰伦 周年 周围 周边 周期 日本 日程 日历 日记 日用
    日常 天气 天然 天猫 点心 点歌 点赞 点击 点评 分手 分享 分类 分贝 秒杀 秒表 月饼 月亮 月光 早上好 中午好
    下午好 晚上好 今日头条 每日坚果 明天会更好 午夜场 下午茶 如今 以前天 提前天 目前天 当前天 之后天 以后天
    然后天 最后天 说明天 证明天 一日三餐 南方周末 早间新闻 晚间新闻 圣诞树 圣诞歌 圣诞老人 圣诞快乐
    """,
    is_numeral,
    # 四点 is not in 三四点, "three or four o'clock".
    may_start=Forms("<{numeral} | !{numeral}", numeral=numeral),
    spaces_part_words=False,
)
