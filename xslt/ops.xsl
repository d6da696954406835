<!-- EPO Open Patent Services: searches, bibliographic data, families, claims, descriptions and faults. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:p="urn:patentsys"
    xmlns:re="http://exslt.org/regular-expressions"
    xmlns:func="http://exslt.org/functions" extension-element-prefixes="func"
    xmlns:ops="http://ops.epo.org"
    xmlns:ex="http://www.epo.org/exchange"
    xmlns:ft="http://www.epo.org/fulltext"
    exclude-result-prefixes="p re ops ex ft">
  <xsl:import href="shared/common.xsl"/>

  <xsl:template match="/ops:world-patent-data">
    <page>
      <total><xsl:value-of select="(ops:biblio-search | ops:patent-family)/@total-result-count"/></total>
      <xsl:apply-templates select="(. | ops:biblio-search/ops:search-result)/ex:exchange-documents/ex:exchange-document
                                   | ops:biblio-search/ops:search-result/ops:publication-reference
                                   | ops:patent-family/ops:family-member | ft:fulltext-documents/ft:fulltext-document"/>
    </page>
  </xsl:template>

  <xsl:template match="/ops:fault[ops:code = 'SERVER.EntityNotFound']" priority="1">
    <page><total>0</total></page>
  </xsl:template>

  <xsl:template match="/ops:fault | /fault | /error">
    <page>
      <error>
        <xsl:value-of select="concat(ops:code | code, ': ', ops:message | message)"/>
        <xsl:for-each select="ops:description | description"> (<xsl:value-of select="."/>)</xsl:for-each>
      </error>
    </page>
  </xsl:template>

  <!-- A record that the EPO does not give, or does not have, leaves an empty one with a status in its place. -->
  <xsl:template priority="1" match="ex:exchange-document[@status][not(.//ex:date or .//ex:invention-title)]
      | ex:exchange-document[not(string(@doc-number))]
      | ops:publication-reference[not(normalize-space(ex:document-id/ex:doc-number))]">
    <withheld/>
  </xsl:template>

  <xsl:template match="ops:publication-reference">
    <patent>
      <number><xsl:apply-templates select="." mode="number"/></number>
      <xsl:apply-templates select="@family-id"/>
    </patent>
  </xsl:template>

  <xsl:template match="ops:family-member[ex:exchange-document/ex:bibliographic-data]" priority="1">
    <xsl:apply-templates select="ex:exchange-document"/>
  </xsl:template>

  <xsl:template match="ops:family-member">
    <patent>
      <number><xsl:apply-templates select="ex:publication-reference" mode="number"/></number>
      <xsl:apply-templates select="@family-id"/>
      <xsl:call-template name="filings"/>
    </patent>
  </xsl:template>

  <xsl:template match="ex:exchange-document">
    <patent>
      <number><xsl:value-of select="concat(@country, @doc-number, @kind)"/></number>
      <xsl:apply-templates select="@family-id | ex:bibliographic-data"/>
      <xsl:for-each select="p:english(ex:abstract)/ex:p"><abstract><xsl:value-of select="."/></abstract></xsl:for-each>
    </patent>
  </xsl:template>

  <xsl:template match="ft:fulltext-document">
    <patent>
      <number>
        <xsl:for-each select="ft:bibliographic-data/ft:publication-reference/ft:document-id[1]">
          <xsl:value-of select="concat(ft:country, ft:doc-number, ft:kind)"/>
        </xsl:for-each>
      </number>
      <xsl:for-each select="p:english(ft:claims)//ft:claim-text">
        <claims><xsl:value-of select="."/></claims>
      </xsl:for-each>
      <xsl:for-each select="p:english(ft:description)[$descriptions]/*">
        <description><xsl:value-of select="."/></description>
      </xsl:for-each>
    </patent>
  </xsl:template>

  <xsl:template match="@family-id">
    <xsl:if test=". > 0"><family>docdb:<xsl:value-of select="."/></family></xsl:if>
  </xsl:template>

  <xsl:template match="ex:bibliographic-data">
    <title><xsl:value-of select="p:english(ex:invention-title)"/></title>
    <xsl:call-template name="filings"/>
    <xsl:for-each select="p:parties(ex:parties/ex:applicants/ex:applicant)">
      <!-- US documents up to 2012 list the inventors among the applicants. -->
      <xsl:variable name="name" select="p:name(.)"/>
      <xsl:if test="not(../../ex:inventors/ex:inventor[p:name(.) = $name])">
        <assignee><xsl:value-of select="$name"/></assignee>
      </xsl:if>
    </xsl:for-each>
    <xsl:for-each select="p:parties(ex:parties/ex:inventors/ex:inventor)">
      <inventor><xsl:value-of select="p:person(p:name(.), ',')"/></inventor>
    </xsl:for-each>
    <xsl:for-each select="ex:patent-classifications/*[starts-with(ex:classification-scheme/@scheme, 'CPC')]">
      <cpc><xsl:value-of select="concat(ex:section, ex:class, ex:subclass, ex:main-group, '/', ex:subgroup)"/></cpc>
    </xsl:for-each>
    <xsl:for-each select="ex:classifications-ipcr/*/ex:text | ex:classification-ipc/ex:text">
      <!-- The letters after a code give its level and rank. -->
      <ipc><xsl:value-of select="re:replace(normalize-space(), '(?&lt;=[0-9]) [A-Z]( .*)?$', '', '')"/></ipc>
    </xsl:for-each>
    <xsl:for-each select="ex:references-cited/ex:citation/ex:patcit">
      <cited><xsl:apply-templates select="." mode="number"/></cited>
    </xsl:for-each>
  </xsl:template>

  <xsl:template name="filings">
    <xsl:variable name="own" select="ex:application-reference/ex:document-id"/>
    <published><xsl:value-of select="ex:publication-reference/ex:document-id/ex:date"/></published>
    <filed><xsl:value-of select="$own/ex:date"/></filed>
    <priority><xsl:value-of select="$own/ex:date"/></priority>
    <application><xsl:apply-templates select="ex:application-reference" mode="application"/></application>
    <xsl:for-each select="ex:priority-claims/ex:priority-claim | ex:priority-claim">
      <priority><xsl:value-of select="ex:document-id/ex:date"/></priority>
      <xsl:if test="not(ex:document-id/ex:doc-number = $own/ex:doc-number)">
        <priority-application><xsl:apply-templates select="." mode="application"/></priority-application>
      </xsl:if>
    </xsl:for-each>
  </xsl:template>

  <xsl:template mode="number" match="*">
    <xsl:variable name="docdb" select="ex:document-id[@document-id-type = 'docdb']"/>
    <xsl:for-each select="($docdb | ex:document-id[not($docdb)])[1]">
      <xsl:value-of select="concat(ex:country, ex:doc-number, ex:kind)"/>
    </xsl:for-each>
  </xsl:template>

  <!-- Of an application's three spellings, take the one nearest to what its own office prints. -->
  <xsl:template mode="application" match="*">
    <xsl:variable name="docdb" select="ex:document-id[@document-id-type = 'docdb']"/>
    <xsl:variable name="epodoc" select="string(ex:document-id[@document-id-type = 'epodoc']/ex:doc-number)"/>
    <xsl:variable name="original" select="string(ex:document-id[@document-id-type = 'original']/ex:doc-number)"/>
    <xsl:variable name="office" select="substring(concat($docdb/ex:country, $epodoc), 1, 2)"/>
    <xsl:choose>
      <xsl:when test="re:test($epodoc, '^WO[0-9]{4}[A-Z]{2}[0-9]+$')">
        <xsl:value-of select="concat('PCT/', substring($epodoc, 7, 2), substring($epodoc, 3, 4), '/',
                              format-number(substring($epodoc, 9), '000000'))"/>
      </xsl:when>
      <xsl:when test="$docdb/ex:kind = 'W'">
        <xsl:value-of select="concat('PCT/', $office, $docdb/ex:doc-number)"/>
      </xsl:when>
      <xsl:when test="$office = 'US' and re:test($original, '^[0-9]{2}/?[0-9]{3},?[0-9]{3}$')
                      or $office != 'US' and $original and not($docdb)">
        <xsl:value-of select="p:number($office, $original)"/>
      </xsl:when>
      <xsl:when test="$docdb"><xsl:value-of select="concat($office, $docdb/ex:doc-number, $docdb/ex:kind)"/></xsl:when>
      <xsl:otherwise><xsl:value-of select="$epodoc"/></xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <func:function name="p:english">
    <xsl:param name="texts"/>
    <xsl:variable name="english" select="$texts[@lang = 'en' or @lang = 'EN']"/>
    <func:result select="($english | $texts[not($english)])[1]"/>
  </func:function>

  <!-- Parties come twice. The original is fuller, but only the EPO's own spelling is sure to be in Latin letters. -->
  <func:function name="p:parties">
    <xsl:param name="all"/>
    <xsl:variable name="standard" select="$all[not(@data-format = 'original')]"/>
    <xsl:variable name="written" select="$all[@data-format = 'original']"/>
    <!-- The originals may be there twice themselves, first in capitals. -->
    <xsl:variable name="original" select="$written[last() != 2 * count($standard) or position() > count($standard)]"/>
    <xsl:variable name="latin" select="$original and not($original[not(re:test(., '[A-Za-z]'))])"/>
    <func:result select="$original[$latin or not($standard)] | $standard[not($latin)]"/>
  </func:function>

  <!-- Without the country in square brackets, or the comma that ends all but the last of a list. -->
  <func:function name="p:name">
    <xsl:param name="party"/>
    <func:result select="re:replace(normalize-space($party), '(\s*\[[A-Z]{2}\]|,)\s*$', '', '')"/>
  </func:function>
</xsl:stylesheet>
