"""Everyday words that hold the syllables of a number or a time."""

from heedful.languages.ko.numbers import is_numeral, read_count
from heedful.languages.syllabic.forms import Forms
from heedful.languages.syllabic.lookalikes import Lookalikes, read_space

_IN_A_NUMBER = (
    "(>(십|스물|서른|마흔|쉰) | >(열|백|천) !{space}) {n} | >(이|삼|사|오|육|칠|팔|구) !{space} (십|백|천)"
)
# 내 일정 is "my plans", with no 내일 in it.
_MY_OR_THAT = "(내|그){space}(일|달|년|제) !({space}|$|은|에|로|부터)"

LOOKALIKES = Lookalikes(
    """
    일정 일어 일찍 일기 일본 일단 일시 일반 일과 일상 일출 일몰 일부 일일 만일 생일 파일 과일 메일 타일 세일
    스타일 할일 오일 이분 이번 이거 이것 이제 이만 이사 이름 이상 이하 이후 이전 이따 이야기 이메일 이천시
    같이 많이 없이 아이 사이 오이 놀이 고양이 종이 사과 사진 사람 사용 사무 사랑 사이트 사주 식사 회사 검사
    감사 인사 기사 행사 의사 천사 발사 공사 오디오 라디오 비디오 오븐 오빠 오만 구매 구입 구분 구글 친구 가구
    도구 출구 입구 축구 야구 농구 탁구 연구 전구 대구 만들 만나 만두 만약 그만 잠깐만 조금만 분만 초만 천천
    천장 추천 인천 백화점 백신 삼성 삼겹살 삼촌 인삼 홍삼 교육 체육 제육 육아 칠판 색칠 영화 영어 영상 영국
    수영 공부 공기 공원 한국 한번 한글 한테 한식 두부 두유 모두 구두 자두 호두 세탁 세상 세계 세수 세제 미세
    동네 열어 열쇠 열려 열기 열람 열차 하나도 하나님 시작 시장 시계 시험 시리즈 시청 시즌 시스템 분위기 분리
    분야 분석 초기 초대 초록 초콜릿 주문 주세요 주소 주방 주차 주식 달걀 달력 달러 달라 월급 반복 반찬 반려
    낮춰 낮추 낮게 낮은 낮아 낮잠 군밤 알밤 매일유업 한시적 아침밥 저녁밥 점심밥 아침약 저녁약 크리스마스트리
    예매 애매 판매 낮출 이주민 주제 매일경제 압구정 사나흘 한두 두세 이삼 사오
    """,
    is_numeral,
    may_start=Forms(f"!({_IN_A_NUMBER} | {_MY_OR_THAT})", n=read_count, space=read_space),
    spaces_part_words=True,
)
