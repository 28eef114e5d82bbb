{# The files of a Canvas zip, by `kind`. The items of a group or bank go where `entries` stands. #}
<?xml version="1.0" encoding="UTF-8"?>
{% if kind == "manifest" %}
{% set content = "associatedcontent/imscc_xmlv1p1/learning-application-resource" %}
<manifest identifier="{{ ident }}_manifest" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">
<metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>
<organizations/>
<resources>
<resource identifier="{{ ident }}" type="imsqti_xmlv1p2"><file href="{{ ident }}/{{ ident }}.xml"/><dependency identifierref="{{ ident }}_meta"/></resource>
<resource identifier="{{ ident }}_meta" type="{{ content }}" href="{{ ident }}/assessment_meta.xml"><file href="{{ ident }}/assessment_meta.xml"/></resource>
{% for bank in banks %}
<resource identifier="{{ bank }}" type="{{ content }}" href="non_cc_assessments/{{ bank }}.xml.qti"><file href="non_cc_assessments/{{ bank }}.xml.qti"/></resource>
{% endfor %}
{% for name in pictures %}
<resource identifier="plot_{{ name }}" type="webcontent" href="plots/{{ name }}"><file href="plots/{{ name }}"/></resource>
{% endfor %}
</resources>
</manifest>
{% elif kind == "meta" %}
{% set description %}{% for line in quiz.instructions %}<p>{{ line }}</p>{% endfor %}{% endset %}
<quiz identifier="{{ ident }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
<title>{{ quiz.title[:255] }}</title>
<description>{{ html(description) }}</description>
<quiz_type>assignment</quiz_type>
<points_possible>{{ quiz.marks }}</points_possible>
<shuffle_answers>false</shuffle_answers>
<scoring_policy>keep_highest</scoring_policy>
<allowed_attempts>1</allowed_attempts>
{# Otherwise the first to finish could pass the solutions to those still at work. #}
<hide_results>always</hide_results>
<show_correct_answers>false</show_correct_answers>
<available>false</available>
</quiz>
{% else %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
{% if kind == "bank" %}
<objectbank ident="{{ ident }}">
<qtimetadata><qtimetadatafield><fieldlabel>bank_title</fieldlabel><fieldentry>{{ quiz.title[:150] }}: {{ pool.name }} ({{ pool.marks | counted }}, spare)</fieldentry></qtimetadatafield></qtimetadata>
{{ entries }}
</objectbank>
{% else %}
<assessment ident="{{ ident }}" title="{{ quiz.title[:255] }}">
<qtimetadata><qtimetadatafield><fieldlabel>cc_maxattempts</fieldlabel><fieldentry>1</fieldentry></qtimetadatafield></qtimetadata>
<section ident="root_section">
{% for id, pool in groups.items() %}
<section ident="{{ id }}" title="{{ pool.name }}">
<selection_ordering><selection><selection_number>1</selection_number><selection_extension><points_per_item>{{ pool.marks }}</points_per_item></selection_extension></selection></selection_ordering>
{{ entries }}
</section>
{% endfor %}
</section>
</assessment>
{% endif %}
</questestinterop>
{% endif %}
